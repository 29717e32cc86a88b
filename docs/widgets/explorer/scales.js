// The axes that scripts/figures/explorer/axes.py describes, and their numbers in few characters.

import { signed } from "../format.js";

const WARPS = { linear: (x) => x, log: Math.log10, symlog: (x) => Math.asinh(x / 10) };
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function brief(value) {
  if (!Number.isFinite(value)) return "none";
  const size = Math.abs(value);
  const digits = size >= 1e15 || (size && size < 1e-3) ? size.toExponential(0) : compact.format(size);
  return (value < 0 ? `-${digits}` : digits).replace("K", "k").replaceAll("-", "−");
}

/** An axis for plot.js. */
export const axisOf = (described) => ({ ...described, warp: WARPS[described.scale], format: brief });

/** How far along an axis a value lies, from 0 to 1 if it is within the range. */
export function shareOf({ scale, range }, value) {
  const [low, high, at] = [...range, value].map(WARPS[scale]);
  return (at - low) / (high - low);
}

export const describeState = ([position, velocity], lead = "position") => `${lead} ${signed(position)}, velocity ${signed(velocity, 3)}`;
