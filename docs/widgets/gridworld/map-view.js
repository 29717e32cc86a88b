// The map: each square's value and best action, and the episode's path.

import { decimalsFor, makeExplorable, showValue } from "./cells.js";
import { box, html, icon, setText, span } from "../dom.js";
import { capital, signed } from "../format.js";
import { enablePainting } from "./painting.js";
import { createPath } from "./path.js";
import { bestActions, greedyRoute } from "./table.js";
import { VIEWS } from "./views.js";
import { ACTIONS } from "./world.js";

const TIED_ARROW_PATHS = [
  "M8 8V1M6 3l2-2 2 2",
  "M8 8v7M6 13l2 2 2-2",
  "M8 8H1M3 6 1 8l2 2",
  "M8 8h7M13 6l2 2-2 2",
];
const LONE_ARROW_PATHS = [
  "M8 13V3M4 7l4-4 4 4",
  "M8 3v10M4 9l4 4 4-4",
  "M13 8H3M7 4 3 8l4 4",
  "M3 8h10M9 4l4 4-4 4",
];
const DOT_PATH = "M7.4 8a.6.6 0 1 0 1.2 0a.6.6 0 1 0-1.2 0";
const TERMINAL_PATHS = {
  goal: "M3.5 15V1.5H13L10.5 5 13 8.5H5V15z",
  pit: "M4.2 2.8 8 6.6l3.8-3.8 1.4 1.4L9.4 8l3.8 3.8-1.4 1.4L8 9.4l-3.8 3.8-1.4-1.4L6.6 8 2.8 4.2z",
};

export function createMap(lab) {
  const grid = html("div", { class: "gw-squares", role: "grid", "aria-label": "Map" });
  const path = createPath();
  const element = box("gw-map", grid, path.element);
  let squares = [];
  let shape;
  enablePainting(lab, grid);

  function build(world) {
    squares = world.states.map(() => createSquare());
    const rows = Array.from({ length: world.height }, (_, row) =>
      squares.slice(row * world.width, (row + 1) * world.width).map(({ cell }) => cell),
    );
    grid.replaceChildren(...rows.map((cells) => html("div", { role: "row" }, ...cells)));
    makeExplorable(rows, lab, (row, column) => ({ state: row * world.width + column }));
  }

  function render(marks) {
    const { moment } = lab;
    const { world } = moment.stage;
    if (shape !== `${world.height}×${world.width}`) {
      shape = `${world.height}×${world.width}`;
      build(world);
    }
    const view = VIEWS[lab.view];
    const { q, tolerance } = view.policy(moment);
    const route = greedyRoute(world, q, tolerance);
    squares.forEach((square, state) => {
      const { cell, label } = square;
      const kind = world.kinds[state];
      let description = `${world.name(state)} ${kind}`;
      if (world.isOpen(state)) {
        const best = bestActions(q, state, tolerance);
        showValue(cell, label, view.square(moment, state), view.scale, decimalsFor(world));
        square.setSymbol(policyPath(best));
        description += `, ${label.textContent}, best: ${best.map((action) => ACTIONS[action]).join(", ")}`;
      } else {
        const reward = world.reward(state);
        setText(label, kind === "wall" ? "" : `${reward > 0 ? "+" : ""}${signed(reward, 0)}`);
        square.setSymbol(TERMINAL_PATHS[kind] ?? "");
        if (kind !== "wall") description += `, ${label.textContent}`;
      }
      setText(square.tag, kind === "floor" ? "" : capital(kind));
      cell.ariaLabel = description;
      cell.dataset.kind = kind;
      cell.dataset.mark = marks.square(state);
      cell.classList.toggle("gw-on-route", route.ending === "goal" && route.states.includes(state));
    });
    path.draw(world, moment.updates);
  }

  return { element, render };
}

function createSquare() {
  const symbol = icon("");
  const label = span("gw-number");
  const tag = span("gw-tag");
  const cell = html("div", { class: "gw-square gw-shaded", role: "gridcell" }, tag, symbol, " ", label);
  return { cell, label, tag, setSymbol: (path) => symbol.firstChild.setAttribute("d", path) };
}

function policyPath(best) {
  if (best.length === 4) return DOT_PATH;
  if (best.length === 1) return LONE_ARROW_PATHS[best[0]];
  return best.map((action) => TIED_ARROW_PATHS[action]).join("");
}
