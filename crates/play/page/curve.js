// The score over time, below the bound.

import { find, write } from "./dom.js";

/** @import { Point, Trail } from "./solver.js" */

// The plot's edges, in the units of the curve's viewBox.
const RIGHT = 272;
const TOP = 17;
const BOTTOM = 134;

/** @param {string} name @param {string} path */
const trace = (name, path) => find(`curve-${name}`, SVGPathElement).setAttribute("d", path);

/** @param {Trail | null} trail @param {boolean} running */
export function drawCurve(trail, running) {
  const points = trail?.points ?? [];
  const last = points.at(-1);
  write("curve-empty", last || running ? "" : "Solve to watch the score climb");
  if (!trail || !last) {
    for (const name of ["area", "bound", "score", "tip"]) trace(name, "");
    for (const name of ["top", "start", "end"]) write(`curve-${name}`, "");
    return;
  }
  // The first poor scores would flatten the rest, so the plot shows no more than a few gaps below the best.
  const high = last.bound;
  const depth = Math.max(3 * (high - last.knights), high / 20);
  const low = Math.max(0, Math.min(high - 1, Math.max(points[0].knights - 1, Math.floor(high - depth))));
  const duration = running ? trail.seconds : last.seconds;
  const x = (/** @type {Point} */ point) => RIGHT * Math.min(1, point.seconds / duration);
  const y = (/** @type {number} */ value) =>
    BOTTOM - (BOTTOM - TOP) * Math.max(0, Math.min(1, (value - low) / (high - low || 1)));

  const steps = points.map((point) => `H${x(point)}V${y(point.knights)}`).join("");
  trace("score", `M0 ${y(points[0].knights)}${steps}`);
  trace("area", `M0 ${BOTTOM}V${y(points[0].knights)}${steps}V${BOTTOM}Z`);
  trace("tip", `M${x(last)} ${y(last.knights)}h0`);
  trace("bound", `M0 ${TOP}H${RIGHT}`);
  write("curve-top", `bound ${high}`);
  write("curve-start", `scores from ${low} up`);
  write("curve-end", `${last.seconds.toFixed(last.seconds < 1 ? 2 : 1)} s`);
}
