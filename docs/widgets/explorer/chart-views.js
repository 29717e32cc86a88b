// The panels with two axes: curves over training, curves at one state, and dots.

import { createPlot } from "../car/plot.js";
import { clamp } from "../car/physics.js";
import { box, span } from "../dom.js";
import { capital } from "../format.js";
import { watchStrokes } from "../gestures.js";
import { axisOf, brief, describeState } from "./scales.js";

const key = (className, label) => span("", span(`explorer-key ${className}`), label);
const isDrawable = (point) => point.every(Number.isFinite);
const present = (recording, lines) => Object.entries(lines).filter(([name]) => recording.has(name));

function addDot(plot) {
  const parts = ["car-halo", "car-head"].map((part) => plot.addShape(part));
  return (points) => parts.forEach((part) => part(plot.line(points)));
}

export function createChartView(view, { recording, take, onSeek }) {
  const { budget, snapshots, marker } = take;
  const across = axisOf({ name: `${capital(take.unit)} of training`, scale: "linear", range: [0, budget], ticks: [0, budget / 2, budget] });
  const plot = createPlot(`${view.title} during training`, across, axisOf(view.up));
  const [low, high] = view.up.range;
  // A curve has a point at each snapshot, or else at the end of each even slice of the budget.
  const pointsOf = (curve) => {
    const skipped = curve.length === snapshots + 1 ? 0 : 1;
    return curve.map((value, index) => [(budget * (index + skipped)) / (curve.length - 1 + skipped), value]).filter(isDrawable);
  };
  const line = (points) => plot.line(points.map(([x, y]) => [x, clamp(y, low, high)]));
  const upright = (share) => plot.line([low, high].map((y) => [share * budget, y]));
  const lines = present(recording, view.lines).map(([name, label]) => ({ label, seeds: recording.curves(name).map(pointsOf) }));

  for (const points of lines[0].seeds) plot.addShape("explorer-other")(line(points));
  if (view.level) {
    plot.addShape("car-threshold")(plot.line([0, budget].map((x) => [x, view.level[0]])));
    plot.addNote("car-above", view.level[1], [0, view.level[0]]);
  }
  if (marker) plot.addShape("explorer-marker")(upright(marker[0]));
  const now = plot.addShape("explorer-now");
  const shapes = lines.map((_, order) => ["explorer-ahead", ""].map((part) => plot.addShape(`explorer-line-${order} ${part}`)));
  const dot = addDot(plot);
  plot.element.classList.add("explorer-chart");
  watchStrokes(plot.area, (_, { clientX }) => {
    const { left, width } = plot.area.getBoundingClientRect();
    onSeek(clamp((clientX - left) / width, 0, 1));
  });

  return {
    element: plot.element,
    legend: [
      ...lines.map(({ label }, order) => key(`explorer-line-${order}`, label)),
      ...(lines.length > 1 ? [] : [key("explorer-other", "others")]),
      ...(marker ? [key("explorer-marker", marker[1])] : []),
    ],
    show({ seed, frame }) {
      const own = lines.map(({ seeds }) => seeds[recording.rows[seed]]);
      const past = own.map((points) => points.filter(([x]) => x <= (budget * frame) / snapshots));
      shapes.forEach(([ahead, behind], order) => [ahead(line(own[order])), behind(line(past[order]))]);
      now(upright(frame / snapshots));
      const last = past[0].slice(-1);
      dot(last.map(([x, y]) => [x, clamp(y, low, high)]));
      return [...last.map(([, y]) => brief(y)), view.hint].filter(Boolean).join(", ");
    },
  };
}

/** An axis with round ends that holds these values, and spans at least `least`. */
function axisAround(values, least) {
  const [lowest, highest] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const span = Math.max(1.1 * (highest - lowest), least);
  const step = 10 ** Math.floor(Math.log10(span / 2));
  const range = [Math.floor((lowest + highest - span) / 2 / step) * step, Math.ceil((lowest + highest + span) / 2 / step) * step];
  return { name: "", range, ticks: range, decimals: Math.max(0, -Math.round(Math.log10(step))) };
}

export function createSliceView(view, { recording, states }) {
  const [element, lines, [from, to]] = [box("explorer-slice"), present(recording, view.lines), view.across.range];
  const mark = view.mark && recording.has(view.mark[0]) && view.mark;
  return {
    element,
    legend: [...lines.map(([, label], order) => key(`explorer-line-${order}`, label)), ...(mark ? [key("explorer-choice", mark[1])] : [])],
    show({ seed, frame, place }) {
      const curves = lines.map(([name]) => recording.at(name, seed, frame, place));
      const up = axisAround(curves.flat().filter(Number.isFinite), view.leastSpan);
      const plot = createPlot(`${view.title}, at ${describeState(states[place])}`, axisOf(view.across), up);
      const gaps = curves[0].length - 1;
      curves.forEach((curve, order) => {
        const points = curve.map((value, index) => [from + ((to - from) * index) / gaps, value]);
        plot.addShape(`explorer-line-${order}`)(plot.line(points.filter(isDrawable)));
      });
      if (mark) {
        const x = clamp(recording.at(mark[0], seed, frame)[place], from, to);
        const along = (gaps * (x - from)) / (to - from);
        const [before, after] = [Math.floor, Math.ceil].map((round) => curves[0][round(along)]);
        const spot = plot.line([[x, before + (after - before) * (along % 1)]].filter(isDrawable));
        for (const part of ["car-halo", "car-head explorer-choice"]) plot.addShape(part)(spot);
      }
      element.replaceChildren(plot.element);
      return describeState(states[place], "at");
    },
  };
}

export function createPointsView(view, { recording }) {
  const plot = createPlot(view.title, axisOf(view.across), axisOf(view.up));
  const groups = Object.entries(view.groups).filter(([, [name]]) => recording.has(name));
  const shapes = groups.map((_, order) => plot.addShape(`explorer-dots-${order}`));
  return {
    element: plot.element,
    legend: groups.map(([label], order) => key(`explorer-dots-${order}`, label)),
    show({ seed, frame }) {
      groups.forEach(([, names], order) => {
        const [xs, ys] = names.map((name) => recording.at(name, seed, frame));
        const points = xs.map((x, dot) => [x, ys[dot]]).filter(isDrawable);
        shapes[order](points.map((point) => plot.line([point])).join(""));
      });
      return view.hint;
    },
  };
}
