// Keeps the work twice: in the tab for a reload, and in the browser for the next tab.
//
// Invariants: nothing is written until what was stored is back in the game, and what comes back
// after the server has ended is what the page showed.

import { check, insist, TOKEN } from "./api.js";
import { bestKey } from "./best.js";
import { notify } from "./dom.js";
import { read, store, WORK } from "./shelf.js";
import { pack, unpack } from "./steps.js";

/** @import { Opening } from "./api.js" */
/** @import { Game, History, Position } from "./game.js" */
/** @import { Packed } from "./steps.js" */
/**
 * @typedef {object} Details
 * @property {number} [version] None is version 1.
 * @property {string} opened What the server had opened.
 * @property {Packed & {run: string}} [unchecked] With the edits that awaited a verdict from this run of the server.
 * @property {[string, number][]} [bounds] By board.
 * @property {number} [time]
 *
 * @typedef {Packed & Details} Saved
 */

const VERSION = 2;

/** Brings the work back, and saves it from then on. @param {Game} game @param {Opening} opening */
export async function keep(game, { purpose, view }) {
  const run = await digest(TOKEN);
  // Free play outlives its server. A tester's answer belongs to one run.
  const isFree = purpose === "play";
  const opened = isFree ? view.board + view.placement : run;
  const key = `${WORK}:${isFree ? await digest(opened) : "tester"}`;
  await restore(game, { opened, key, run, isFree }).catch(() => notify("the stored work could not be brought back"));

  /** @param {boolean} isLasting */
  function save(isLasting) {
    const saved = snapshot(game, opened);
    const unchecked = game.position === game.checked ? undefined : { ...pack(game), run };
    try {
      sessionStorage.setItem(WORK, JSON.stringify({ ...saved, unchecked }));
      if (isLasting) store(key, JSON.stringify(saved), bestKey(game.view.board));
    } catch {
      notify("the browser does not store your work: download it");
    }
  }
  // A mere reload of an old tab must not replace the newer work of another.
  save(false);
  game.onWork = () => save(true);
}

/** @param {Game} game @param {{opened: string, key: string, run: string, isFree: boolean}} where */
async function restore(game, { opened, key, run, isFree }) {
  const first = game.position;
  /** @type {(Saved | null)[]} */
  const [tab, lasting] = [read(sessionStorage, WORK), read(localStorage, key)];
  const own = [tab, lasting].find((saved) => saved?.opened === opened);
  if (own) {
    // A reload cuts a request off too. Only if the server has ended since were those edits refused.
    const stored = unpack(own.unchecked?.run === run ? own.unchecked : own);
    const { past, position, future } = own === tab ? stored : reopened(stored, first, isFree);
    Object.assign(game, { past, future, bounds: new Map(own.bounds) });
    game.show(await insist(() => check(position)), position.seed);
  }
  if (own === tab) return;
  if (tab && isFree) {
    const { past, position } = unpack(tab);
    game.past = [...game.past, ...past, position];
    game.bounds = new Map([...(tab.bounds ?? []), ...game.bounds]);
    notify("the command has opened another position: Undo brings back the one that was here");
  } else if (!isSame(game.position, first)) {
    notify(`your earlier work is back${isFree ? ": Undo shows what the command opened" : ""}`);
  } else if (game.past.length > 0) notify("Undo brings back your earlier work");
}

/**
 * The history for a new tab. No work is left under Redo alone, where the first click would discard it.
 * @param {History} history @param {Position} first @param {boolean} offersFirst
 * @returns {History}
 */
function reopened({ past, position, future }, first, offersFirst) {
  if (isSame(position, first) && future.length > 0) {
    // The furthest step of Redo is the latest work.
    [past, position, future] = [[...past, position, ...future.slice(1).reverse()], future[0], []];
  }
  const isOffered = isSame(past.at(-1), first) && isSame(past.at(-2), position);
  // The work lies behind the opening too, for whoever goes there and edits it.
  if (offersFirst && !isOffered && !isSame(position, first)) past = [...past, { ...position }, first];
  return { past, position, future };
}

/** @param {Game} game @param {string} opened @returns {Saved} */
function snapshot({ shown, bounds }, opened) {
  const boards = new Set([shown.position, ...shown.past, ...shown.future].map(({ board }) => board));
  const proved = [...bounds].filter(([board]) => boards.has(board));
  return { version: VERSION, opened, ...pack(shown), bounds: proved, time: Date.now() };
}

/** @param {Position | undefined} one @param {Position} other */
const isSame = (one, other) => one?.board === other.board && one.placement === other.placement;

/** @param {string} text */
const digest = async (text) =>
  new Uint32Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))).join("-");
