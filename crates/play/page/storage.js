// Keeps the position and its latest history in the tab, through a reload or Back and Forward.

import { check } from "./api.js";
import { notify } from "./dom.js";

/** @import { Opening } from "./api.js" */
/** @import { Game, Position } from "./game.js" */
/** @typedef {{opened: string, position: Position, past: Position[], future: Position[]}} Saved */

/** The number is the version of `Saved`. */
const KEY = "bivalent-page-1";
/** The most characters of each of past and future. They are written at every edit. */
const HISTORY_LENGTH = 250_000;

/**
 * Brings back what the tab held, and returns the function that saves it.
 * @param {Game} game @param {Opening} opening
 */
export async function restore(game, { purpose, instance, view }) {
  // Free play outlives its server. A tester's answer belongs to one run.
  const opened = purpose === "play" ? view.board + view.placement : instance;
  try {
    /** @type {Saved | null} */
    const saved = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
    if (saved?.opened === opened) {
      game.show(await check(saved.position), saved.position.seed);
      game.past = saved.past;
      game.future = saved.future;
    } else if (saved && purpose === "play") {
      game.past = [...saved.past, saved.position];
      notify("the command has opened another position: Undo brings back the one that was here");
    }
  } catch {
    notify("what this tab held could not be brought back");
  }
  return () => {
    const { position, past, future } = game;
    const saved = { opened, position, past: latest(past), future: latest(future) };
    try {
      sessionStorage.setItem(KEY, JSON.stringify(saved));
    } catch {
      notify("the browser stores nothing for this page, so a reload would lose your work: download it");
    }
  };
}

/** The last positions that fit, and at least one. @param {Position[]} positions */
function latest(positions) {
  let length = 0;
  const overflow = positions.findLastIndex(({ board, placement }) => {
    const isFull = length > HISTORY_LENGTH;
    length += board.length + placement.length;
    return isFull;
  });
  return positions.slice(overflow + 1);
}
