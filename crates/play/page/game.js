// The position, its history, and the server's view of it.

import { check } from "./api.js";
import { bestOf, offerBest } from "./best.js";
import { notify } from "./dom.js";

/** @import { Texts, View } from "./api.js" */
/** @typedef {Texts & {seed: string | null}} Position */
/** @typedef {{past: Position[], position: Position, future: Position[]}} History */
/** @typedef {{row: number, column: number}} Cell */

const UNDO_STEPS = 500;

export class Game {
  /** @type {Position[]} */
  past = [];
  /** @type {Position[]} */
  future = [];
  /** Why the user may not change the position now. @type {string | null} */
  lock = null;
  /** The least bound that the solver has proved for each board. @type {Map<string, number>} */
  bounds = new Map();
  /** Settles once no edit awaits its verdict. @type {Promise<void> | null} */
  asking = null;
  /** There is something new to show. */
  onChange = () => {};
  /** There is something new to keep. */
  onWork = () => {};
  /** The verdicts so far, so that Undo and Redo need no server. @type {WeakMap<Position, View>} */
  #views = new WeakMap();
  /** The history as it was before the edits that await their verdict. */
  #checkedHistory = { past: this.past, future: this.future };

  /** @param {View} view @param {string | null} seed */
  constructor(view, seed) {
    /** The latest edit. @type {Position} */
    this.position = { board: view.board, placement: view.placement, seed };
    /** The position that `view` shows. It lags by one request. */
    this.checked = this.position;
    this.view = view;
    this.#views.set(this.position, view);
  }

  /** Takes a position that the server has checked. @param {View} view @param {string | null} seed */
  load(view, seed) {
    if (this.lock) return notify(this.lock);
    const isCleared = view.board === this.view.board && view.knights === 0 && this.view.knights > 0;
    if (isCleared) notify("that placement has no knights: Undo brings the others back");
    for (const either of [this.view, view]) offerBest(either);
    this.remember();
    this.show(view, seed);
  }

  /** Takes a board that came without a placement. @param {View} view @param {string | null} seed */
  loadBoard(view, seed) {
    if (view.board !== this.position.board || !this.position.placement.includes("K")) this.load(view, seed);
    else notify("this is the board that is shown, so its knights stay: Clear removes them");
  }

  /** Replaces the position without a step of history. @param {View} view */
  show(view, seed = this.position.seed) {
    // Each pawn that is moved makes another board, and bests for all of those would fill the browser.
    if (view.board === this.view.board) for (const either of [this.view, view]) offerBest(either);
    this.position = { board: view.board, placement: view.placement, seed };
    this.checked = this.position;
    this.view = view;
    this.#views.set(this.position, view);
    this.onWork();
    this.onChange();
  }

  remember() {
    this.past = extended(this.past, this.position);
    this.future = [];
  }

  /** The history without the edits that await their verdict. @returns {History} */
  get shown() {
    const { past, future } = this.checked === this.position ? this : this.#checkedHistory;
    return { past, position: this.checked, future };
  }

  /** The best valid placement that the board has had, if the one that is shown is worse. */
  get better() {
    const best = bestOf(this.view.board);
    return best && best.score > this.view.score ? best : null;
  }

  /** No valid placement on the board that is shown has more knights. */
  get bound() {
    return this.bounds.get(this.view.board) ?? Infinity;
  }

  /** @param {number} bound */
  tighten(bound) {
    if (bound >= this.bound) return;
    this.bounds.set(this.view.board, bound);
    this.onWork();
  }

  /** @param {Cell} cell */
  toggleKnight(cell) {
    const { board, placement } = this.position;
    const at = offset(board, cell);
    if (placement[at] === "K") this.#edit({ placement: put(placement, at, ".") });
    else if (board[at] === ".") this.#edit({ placement: put(placement, at, "K") });
  }

  /** A new pawn takes the place of a knight. @param {Cell} cell */
  togglePawn(cell) {
    const { board, placement } = this.position;
    const at = offset(board, cell);
    if (board[at] === "P") this.#edit({ board: put(board, at, "."), seed: null });
    else if (board[at] === ".") {
      this.#edit({ board: put(board, at, "P"), placement: put(placement, at, "."), seed: null });
    }
  }

  clear() {
    this.#edit({ placement: this.position.placement.replaceAll("K", ".") });
  }

  takeBest() {
    const best = bestOf(this.position.board);
    if (best) this.#edit({ placement: best.placement });
  }

  undo() {
    const position = this.past.at(-1);
    if (position && !this.lock) this.#move(position, this.past.slice(0, -1), [...this.future, this.position]);
  }

  redo() {
    const position = this.future.at(-1);
    if (position && !this.lock) this.#move(position, [...this.past, this.position], this.future.slice(0, -1));
  }

  /** @param {Partial<Position>} change */
  #edit(change) {
    if (this.lock) return notify(this.lock);
    this.#move({ ...this.position, ...change }, extended(this.past, this.position), []);
  }

  /** @param {Position} position @param {Position[]} past @param {Position[]} future */
  #move(position, past, future) {
    if (this.checked === this.position) this.#checkedHistory = { past: this.past, future: this.future };
    Object.assign(this, { position, past, future });
    const known = this.#views.get(position);
    if (known) return this.show(known);
    this.onWork();
    this.onChange();
    this.asking ??= this.#ask();
  }

  /** One request is under way at a time, and it asks about the latest edit. */
  async #ask() {
    try {
      while (this.checked !== this.position) {
        const asked = this.position;
        const view = await check(asked);
        if (asked === this.position) this.show(view);
      }
    } catch (problem) {
      // An edit with no verdict is never shown, and leaves no step in the history.
      Object.assign(this, this.shown);
      this.onChange();
      notify(problem);
    }
    this.asking = null;
  }
}

/** @param {Position[]} past @param {Position} position */
const extended = (past, position) => [...past.slice(1 - UNDO_STEPS), position];

/** Where a cell's letter is in the contest's protocol: a count line, then the rows. @param {string} text @param {Cell} cell */
function offset(text, { row, column }) {
  const first = text.indexOf("\n") + 1;
  const stride = text.indexOf("\n", first) + 1 - first;
  return first + row * stride + column;
}

/** @param {string} text @param {number} at @param {string} letter */
const put = (text, at, letter) => text.slice(0, at) + letter + text.slice(at + 1);
