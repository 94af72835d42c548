// Shows the checker's verdict, and which buttons can be pressed.

import { drawCurve } from "./curve.js";
import { button, counted, find, sentence, write } from "./dom.js";

/** @import { Game } from "./game.js" */
/** @import { Solver } from "./solver.js" */

const VERDICTS = { valid: "Valid", broken: "Invalid", optimal: "Optimal", solving: "Solving…" };

/** @param {Game} game @param {Solver} solver */
export function showPanel(game, solver) {
  const { view } = game;
  const locked = game.lock !== null;
  const { trail, running } = solver;
  const bound = trail?.bound ?? Infinity;
  const settled = view.score < 0 ? "broken" : view.score === bound ? "optimal" : "valid";
  const state = running ? "solving" : settled;
  find("card", HTMLElement).dataset.state = state;
  write("verdict", VERDICTS[state]);
  write("score", view.score < 0 ? "−1" : view.score);
  write("bound", bound === Infinity ? "" : `bound ${bound}`);
  write("knights", view.knights);
  write("broken", view.broken.length);
  write("safe", view.safe);
  write("reason", sentence(view.reason ?? remark(view.knights, bound)));
  write("facts", `${view.height} × ${view.width}, ${counted(view.pawns, "pawn")}`);
  drawCurve(trail, running);

  const enabled = {
    undo: !locked && game.past.length > 0,
    redo: !locked && game.future.length > 0,
    clear: !locked && view.knights > 0,
    improve: !locked && view.knights > 0,
    "next-broken": view.broken.length > 0,
    "next-safe": view.safe > 0,
    ...Object.fromEntries(["solve", "go", "random", "open", "ready"].map((id) => [id, !locked])),
  };
  for (const [id, on] of Object.entries(enabled)) button(id).disabled = !on;
  button("solve").hidden = running;
  button("improve").hidden = running;
  button("stop").hidden = !running;
}

/** @param {number} knights @param {number} bound */
function remark(knights, bound) {
  if (knights === bound) return "proved: no valid placement has more knights";
  if (knights === 0) return "place knights so that each attacks exactly two pieces";
  return "every knight attacks exactly two pieces";
}
