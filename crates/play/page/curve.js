// The score over time, below the bound.

import { counted, find, write } from "./dom.js";

/** @import { Point, Trail } from "./solver.js" */

// The plot's edges, in the units of the curve's viewBox.
const RIGHT = 272;
const TOP = 17;
const BOTTOM = 134;
/** The plot reaches at most this share below the best score. */
const DEEPEST_SHARE = 0.1;
/** Time is logarithmic from about here on, since most of the climb comes early. */
const FIRST_SECONDS = 0.02;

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
  // The first poor scores, or a far bound, would flatten the climb. So the plot frames the climb.
  const first = points.find((point) => point.knights > 0) ?? last;
  const climb = Math.max(1, Math.min(last.knights - first.knights, Math.ceil(last.knights * DEEPEST_SHARE)));
  const low = last.knights - 1.2 * climb;
  const high = Math.min(last.bound, last.knights + 0.4 * climb);
  const duration = running ? trail.seconds : last.seconds;
  const x = (/** @type {Point} */ point) =>
    RIGHT * Math.min(1, Math.log1p(point.seconds / FIRST_SECONDS) / Math.log1p(duration / FIRST_SECONDS));
  const y = (/** @type {number} */ value) => BOTTOM - (BOTTOM - TOP) * Math.max(0, (value - low) / (high - low));

  const steps = points.map((point) => `H${x(point)}V${y(point.knights)}`).join("");
  trace("score", `M0 ${y(points[0].knights)}${steps}`);
  trace("area", `M0 ${BOTTOM}V${y(points[0].knights)}${steps}V${BOTTOM}Z`);
  trace("tip", `M${x(last)} ${y(last.knights)}h0`);
  trace("bound", `M0 ${TOP}H${RIGHT}`);
  const gap = last.bound - last.knights;
  write("curve-top", `bound ${last.bound}${high < last.bound ? `: ${gap} more, not to scale` : ""}`);
  const lowest = Math.max(first.knights, Math.ceil(low));
  write("curve-start", `${lowest < last.knights ? `${lowest} to ` : ""}${counted(last.knights, "knight")}`);
  write("curve-end", `${last.seconds.toFixed(last.seconds < 1 ? 3 : 1)} s, log scale`);
}
