// The best valid placement that each board has had. It is kept apart from the history, which is
// cut short, loses its Redo steps, and is overwritten by other tabs.

import { BEST, read, store } from "./shelf.js";

/** @import { View } from "./api.js" */
/** @typedef {{placement: string, score: number, time: number}} Best */

/** Those that the browser would not store. @type {Map<string, Best>} */
const unstored = new Map();

/** @param {string} board */
export const bestKey = (board) => `${BEST}:${board}`;

/** @param {string} board @returns {Best | null} */
export function bestOf(board) {
  try {
    return unstored.get(board) ?? read(localStorage, bestKey(board));
  } catch {
    return null;
  }
}

/** @param {View} view */
export function offerBest({ board, placement, score }) {
  if (score <= (bestOf(board)?.score ?? 0)) return;
  const best = { placement, score, time: Date.now() };
  try {
    store(bestKey(board), JSON.stringify(best));
    unstored.delete(board);
  } catch {
    unstored.set(board, best);
  }
}
