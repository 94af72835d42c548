// Shows the checker's verdict, and which buttons can be pressed.

import { drawCurve } from "./curve.js";
import { button, counted, find, sentence, write } from "./dom.js";

/** @import { Rejected } from "./api.js" */
/** @import { Game } from "./game.js" */
/** @import { Solver } from "./solver.js" */

const VERDICTS = { valid: "Valid", broken: "Invalid", optimal: "Optimal", solving: "Solving…" };

/** @param {Game} game @param {Solver} solver @param {Rejected | null} rejected */
export function showPanel(game, solver, rejected) {
  const { view } = game;
  const isBroken = view.score < 0 || rejected !== null;
  const locked = game.lock !== null;
  const { trail, running } = solver;
  const bound = trail?.bound ?? Infinity;
  const settled = isBroken ? "broken" : view.score === bound ? "optimal" : "valid";
  const state = running ? "solving" : settled;
  find("card", HTMLElement).dataset.state = state;
  write("verdict", VERDICTS[state]);
  write("score", isBroken ? "−1" : view.score);
  write("bound", bound === Infinity ? "" : `bound ${bound}`);
  write("knights", view.knights);
  write("broken", view.broken.length);
  write("safe", view.safe);
  const reason = view.reason ?? (rejected ? "the tester could not read the solver's answer" : null);
  write("reason", sentence(reason ?? remark(view.knights, bound)));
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
    ...Object.fromEntries(["solve", "go", "random", "make-blank", "open", "ready"].map((id) => [id, !locked])),
  };
  const focused = document.activeElement;
  for (const [id, on] of Object.entries(enabled)) button(id).disabled = !on;
  button("solve").hidden = running;
  button("improve").hidden = running;
  button("stop").hidden = !running;
  // The keyboard's focus would be lost with a button that goes.
  if (focused instanceof HTMLButtonElement && focused.hidden) {
    button(running ? "stop" : "solve").focus({ preventScroll: true });
  }
}

/** @param {number} bound */
const boundMeaning = (bound) =>
  `The bound is a proved ceiling: no valid placement has more than ${counted(bound, "knight")}. The best may have fewer.`;

/** @param {number} knights @param {number} bound */
function remark(knights, bound) {
  if (knights === bound) return "proved: no valid placement has more knights";
  if (knights === 0) return "place knights so that each attacks exactly two pieces";
  return "every knight attacks exactly two pieces";
}
