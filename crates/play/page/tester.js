// The page of `bivalent tester`: whose answer it is, what it scored, and whether the run has ended.

import { address, post, textsOf } from "./api.js";
import { button, find, notify, write } from "./dom.js";

/** @import { Opening } from "./api.js" */
/** @import { Game } from "./game.js" */

/**
 * Whether the position that is shown is the solver's own answer. The same knights, loaded from a
 * mended text, are not.
 * @param {Game} game @param {Opening} opening
 */
const isUntouched = (game, { view }) =>
  game.view.placement === view.placement && (game.past.length === 0 || game.checked !== game.position);

/** Why the tester rejected the position that is shown, if it did. @param {Game} game @param {Opening} opening */
export const rejection = (game, opening) => (isUntouched(game, opening) && opening.submission?.rejected) || null;

/** @param {Game} game @param {Opening} opening */
export function showSubmission(game, opening) {
  const isBroken = opening.submission && (game.view.score < 0 || rejection(game, opening));
  find("submission", HTMLElement).dataset.state = isBroken ? "broken" : "valid";
  write("submission-result", result(game, opening));
}

/** @param {Game} game @param {Opening} opening */
export function attendTester(game, opening) {
  const { purpose, seed, submission } = opening;
  const name = `Seed ${seed}, ${submission?.solver ?? "by hand"}`;
  find("submission", HTMLElement).hidden = false;
  document.title = `${name} · Bivalent`;
  write("submission-name", name);

  // Without manual play, the tester ends when this connection does.
  const presence = new EventSource(address("presence"));
  /** @param {boolean} isStale */
  const showStale = (isStale) => {
    find("stale", HTMLElement).hidden = !isStale;
    document.title = `${isStale ? "Stale: " : ""}${name} · Bivalent`;
  };
  presence.onopen = () => showStale(false);
  presence.onerror = () => showStale(true);

  /** @param {string | null} reason */
  const lock = (reason) => {
    game.lock = reason;
    game.onChange();
  };
  button("ready").hidden = purpose !== "answer";
  button("ready").onclick = async () => {
    // Locked at once, or a double click would send it again to a server that has ended.
    lock("the tester already has this answer");
    presence.onerror = null;
    try {
      await post("ready", textsOf(game.position));
    } catch {
      lock(null);
      showStale(true);
      return notify("this run of the tester has ended: download the placement to keep it");
    }
    presence.close();
    write("ready", "Sent to the tester");
    // These need the server, which now ends.
    for (const id of ["save-png", "save-svg"]) button(id).disabled = true;
  };
}

/** @param {Game} game @param {Opening} opening */
function result(game, opening) {
  const { submission, view } = opening;
  if (!submission) return "Place knights, then press Ready.";
  if (!isUntouched(game, opening)) {
    const now = game.view.score < 0 ? "is invalid" : `is valid, and scores ${game.view.score}`;
    return `With your changes the answer ${now}. The solver's own scored ${submission.rejected ? "−1" : view.score}.`;
  }
  if (!submission.rejected) return `The solver's answer is valid, and scores ${view.score}.`;
  const { reason, row, column } = submission.rejected;
  const place = row === null ? "" : ` Marked: row ${row + 1}${column === null ? "" : `, column ${column + 1}`}.`;
  return `The solver's answer is invalid. ${reason}${place}`;
}
