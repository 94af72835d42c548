// One solve at a time, and the trail of scores that it leaves.

import { post, solve } from "./api.js";
import { notify } from "./dom.js";

/** @import { Game } from "./game.js" */
/** @typedef {{seconds: number, knights: number, bound: number}} Point */
/** @typedef {{board: string, seconds: number, bound: number, points: Point[]}} Trail */

export class Solver {
  running = false;
  #stopping = false;
  /** @type {number | null} */
  #id = null;
  /** @type {Trail | null} */
  #trail = null;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  /** The last solve, if it was of the board that is shown. */
  get trail() {
    return this.#trail?.board === this.game.view.board ? this.#trail : null;
  }

  /** @param {number} seconds @param {boolean} improve */
  async start(seconds, improve) {
    const { game } = this;
    if (game.lock) return;
    const { position, view } = game;
    const earlier = game.checked === position ? view : null;
    const { board, placement } = position;
    const bound = this.#trail?.board === board ? this.#trail.bound : Infinity;
    const trail = { board, seconds, bound, points: [] };
    this.#trail = trail;
    this.#setRunning(true);
    try {
      for await (const event of solve({ board, placement: improve ? placement : "" }, seconds)) {
        if ("id" in event) this.#id = event.id;
        else this.#advance(trail, event);
        if (this.#stopping) this.stop();
      }
    } catch (problem) {
      notify(problem);
    }
    if (earlier && earlier.score > game.view.score) {
      notify(`the solver reached ${game.view.score}, so the earlier ${earlier.score} stays`);
      game.show(earlier);
    }
    if (game.position.placement !== placement) game.remember(position);
    this.#setRunning(false);
  }

  /** The solver then sends its best. A stop that comes before the solve's name waits for it. */
  stop() {
    this.#stopping = this.#id === null;
    if (this.#id !== null) post("stop", { id: this.#id }).catch(notify);
  }

  /** @param {Trail} trail @param {import("./api.js").Progress} progress */
  #advance(trail, { seconds, knights, bound, view }) {
    trail.bound = Math.min(trail.bound, bound);
    // Only the two ends of a level stretch are kept.
    const isLevel = (/** @type {Point} */ point) => point.knights === knights && point.bound === trail.bound;
    if (trail.points.length > 1 && trail.points.slice(-2).every(isLevel)) trail.points.pop();
    trail.points.push({ seconds, knights, bound: trail.bound });
    if (view) this.game.show(view);
    else this.game.onChange();
  }

  /** @param {boolean} running */
  #setRunning(running) {
    this.running = running;
    this.game.lock = running ? "stop the solver to change the board" : null;
    this.#id = null;
    this.#stopping = false;
    this.game.onChange();
  }
}
