// Methods by aids: a table of buttons, which is one stop for Tab and is crossed with the arrow keys.

import { clamp } from "../car/physics.js";
import { button, html, span } from "../dom.js";
import { shortReturn } from "./cells.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const seedsThat = (verb) => (_, cell) => [`${cell[verb]}/${cell.seeds}`, cell[verb] / cell.seeds];

/** What the cells can show. `read` gives a cell's text, and how good that is from 0 to 1. */
export const MEASURES = {
  iqm: {
    label: "Final return",
    key: (car) => `Greedy return (IQM). ${car.yardsticks}`,
    read: (car, { iqm }) => [shortReturn(car, iqm), clamp((iqm - car.failure) / (car.optimum - car.failure), 0, 1)],
  },
  found: {
    label: "Found the flag",
    key: () => "Seeds that reached the flag at least once in training.",
    read: seedsThat("found"),
  },
  solved: {
    label: "Solved",
    key: (car) => `Seeds whose greedy return is ${shortReturn(car, car.solved)} or better.`,
    read: seedsThat("solved"),
  },
};

export function createGrid(car, aids, onPick) {
  const cells = new Map();

  function cellButton(cell) {
    const element = button([span(""), " ", span("study-badge")], () => onPick(cell, element), { class: "study-cell", value: cell.name });
    cells.set(element, cell);
    return element;
  }

  function makeTabStop(chosen) {
    for (const each of cells.keys()) each.tabIndex = each === chosen ? 0 : -1;
  }

  function onkeydown(event) {
    if (!(event.key in MOVES)) return;
    event.preventDefault();
    const [down, across] = MOVES[event.key];
    let [row, column] = [event.target.closest("tr").rowIndex, event.target.closest("td").cellIndex];
    let next;
    // A method that cannot use an aid leaves a gap to step over.
    do next = element.rows[(row += down)]?.cells[(column += across)];
    while (next && !next.querySelector("button"));
    next?.querySelector("button").focus();
  }

  const headings = Object.values(aids).map((heading) => html("th", { scope: "col" }, heading));
  const rows = car.rows.map(({ title, cells }) => {
    const entries = Object.keys(aids).map((aid) => html("td", {}, cells[aid] ? cellButton(cells[aid]) : "n/a"));
    return html("tr", {}, html("th", { scope: "row" }, title), ...entries);
  });
  const key = html("caption");
  const element = html(
    "table",
    { class: "study-grid", onkeydown, onfocusin: (event) => makeTabStop(event.target) },
    key,
    html("thead", {}, html("tr", {}, html("td"), ...headings)),
    html("tbody", {}, ...rows),
  );

  return {
    element,
    named: (name) => [...cells.values()].find((cell) => cell.name === name),
    /** Press the `picked` cells. If they are `numbered`, each wears its place in that list. */
    show(measure, picked, numbered) {
      key.textContent = `${measure.key(car)} *\u00a0Shaped\u00a0reward.`;
      for (const [each, cell] of cells) {
        const [text, good] = measure.read(car, cell);
        const place = picked.indexOf(cell);
        each.firstChild.textContent = text;
        const badge = numbered && place >= 0 ? place + 1 : "";
        each.lastChild.textContent = badge;
        each.style.setProperty("--good", `${100 * good}%`);
        each.dataset.lane = numbered ? place : -1;
        each.ariaLabel = `${cell.title}: ${text}${badge && `, ${badge} in the race`}`;
        each.ariaPressed = place >= 0;
      }
      if (element.contains(document.activeElement)) return;
      makeTabStop(element.querySelector("[aria-pressed=true]") ?? element.querySelector("button"));
    },
  };
}
