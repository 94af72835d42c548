// Shows the checker's verdict, and which buttons can be pressed.

import { drawCurve } from "./curve.js";
import { button, counted, find, sentence, write } from "./dom.js";

/** @import { Rejected, View } from "./api.js" */
/** @import { Game } from "./game.js" */
/** @import { Solver } from "./solver.js" */

const VERDICTS = { valid: "Valid", broken: "Invalid", optimal: "Optimal", solving: "Solving…" };

/** @param {Game} game @param {Solver} solver @param {Rejected | null} rejected */
export function showPanel(game, solver, rejected) {
  const { view, bound, better } = game;
  const isBroken = view.score < 0 || rejected !== null;
  const locked = game.lock !== null;
  const { trail, running } = solver;
  const settled = isBroken ? "broken" : view.score === bound ? "optimal" : "valid";
  const state = running ? "solving" : settled;
  find("card", HTMLElement).dataset.state = state;
  write("verdict", VERDICTS[state]);
  write("score", isBroken ? "−1" : view.score);
  write("bound", bound === Infinity ? "" : `bound ${bound}`);
  write("knights", view.knights);
  write("broken", view.broken.length);
  write("safe", view.safe);
  const reason = view.reason ?? remark(view.knights, bound, running ? solver.behind : null);
  write("reason", rejected && !isFirstBroken(view, rejected) ? rejected.reason : sentence(reason));
  write("bound-meaning", bound === Infinity || view.score === bound ? "" : boundMeaning(bound));
  write("facts", `${view.height} × ${view.width}, ${counted(view.pawns, "pawn")}`);
  drawCurve(trail, running);

  const enabled = {
    undo: !locked && game.past.length > 0,
    redo: !locked && game.future.length > 0,
    clear: !locked && view.knights > 0,
    improve: !locked && view.knights > 0,
    "next-broken": view.broken.length > 0,
    "next-safe": view.safe > 0,
    ...Object.fromEntries(["best", "solve", "go", "random", "make-blank", "open", "ready"].map((id) => [id, !locked])),
  };
  const focused = document.activeElement;
  for (const [id, on] of Object.entries(enabled)) button(id).disabled = !on;
  button("best").hidden = running || !better;
  if (better) write("best", `Back to ${better.score}`);
  button("solve").hidden = running;
  button("improve").hidden = running;
  button("stop").hidden = !running;
  // The focus of a button that goes passes to its group. On the next button, or on the board, a
  // second Enter would undo the first.
  if (focused instanceof HTMLButtonElement && (focused.hidden || focused.disabled) && focused.parentElement) {
    focused.parentElement.tabIndex = -1;
    focused.parentElement.focus({ preventScroll: true });
  }
}

/** Whether the tester and the checker speak of the same knight. @param {View} view @param {Rejected} rejected */
const isFirstBroken = (view, { row, column }) =>
  row !== null && column !== null && row * view.width + column === view.broken[0];

/** @param {number} bound */
const boundMeaning = (bound) =>
  `The bound is a proved ceiling: no valid placement has more than ${counted(bound, "knight")}. The best may have fewer.`;

/** @param {number} knights @param {number} bound @param {number | null} behind */
function remark(knights, bound, behind) {
  if (knights === bound) return "proved: no valid placement has more knights";
  if (behind !== null) return `the solver has ${behind} so far: these ${knights} stay until it has more`;
  if (knights === 0) return "place knights so that each attacks exactly two pieces";
  return "every knight attacks exactly two pieces";
}
