// Builds the page from the server's opening, and joins its parts.

import { check, generate, insist, opening } from "./api.js";
import { listen } from "./controls.js";
import { button, find, isOn, notify, press } from "./dom.js";
import { offerDownloads, offerImports } from "./files.js";
import { Game } from "./game.js";
import { look, offerLooks, theme } from "./look.js";
import { showPanel } from "./panel.js";
import { Solver } from "./solver.js";
import { Stage } from "./stage.js";
import { keep } from "./storage.js";
import { attendTester, rejection, showSubmission } from "./tester.js";

/** @import { Cell } from "./game.js" */

const RANDOM_SEEDS = 100_000;

const opened = await insist(opening);
const { purpose, view, seed, cell, plain, art } = opened;
const game = new Game(view, seed);
await keep(game, opened);
const solver = new Solver(game);
const seedField = find("seed", HTMLInputElement);

document.body.dataset.purpose = purpose;
if (plain) press("show-plain", true);
if (purpose !== "play") {
  attendTester(game, opened);
  // The banner's height is taken from the stage.
  showSubmission(game, opened);
}
const stage = new Stage(game.view, look(art), cell);

/** @type {string | null | undefined} */
let shownSeed;
game.onChange = () => {
  const rejected = rejection(game, opened);
  stage.show(game.view, stage.look);
  stage.mark(rejected);
  showPanel(game, solver, rejected);
  if (purpose !== "play") showSubmission(game, opened);
  // What the user is typing stays until the board changes.
  if (shownSeed !== game.checked.seed) seedField.value = game.checked.seed ?? "";
  shownSeed = game.checked.seed;
};
game.onChange();

offerLooks(() => stage.show(game.view, look(art)));
button("help").onclick = () => find("guide", HTMLDialogElement).showModal();

const toolButtons = ["tool-knight", "tool-pawn", "tool-inspect"];
for (const pressed of toolButtons) {
  button(pressed).onclick = () => {
    for (const id of toolButtons) press(id, id === pressed);
  };
}
const knight = (/** @type {Cell} */ at) => game.toggleKnight(at);
const pawn = (/** @type {Cell} */ at) => purpose === "play" && game.togglePawn(at);
/** @param {Cell} at */
function chosen(at) {
  if (isOn("tool-knight")) knight(at);
  else if (isOn("tool-pawn")) pawn(at);
}
listen(stage, { knight, pawn, chosen });
button("undo").onclick = () => game.undo();
button("redo").onclick = () => game.redo();
button("clear").onclick = () => game.clear();
button("best").onclick = () => game.takeBest();

/** @param {string} text */
const loadSeed = (text) => generate(text).then((board) => game.loadBoard(board, text.trim()), notify);
find("seeds", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  loadSeed(seedField.value);
};
button("random").onclick = () => loadSeed(String(1 + Math.floor(Math.random() * RANDOM_SEEDS)));
find("blank", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  const [height, width] = ["rows", "columns"].map((id) => find(id, HTMLInputElement).valueAsNumber);
  const board = `${".".repeat(width)}\n`.repeat(height);
  check({ board, placement: "" }).then((blank) => game.loadBoard(blank, null), notify);
};
offerImports(game, purpose !== "play");
offerDownloads(game, () => ({ theme: theme(), plain: isOn("show-plain") }));

find("solver", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  solver.start(find("seconds", HTMLInputElement).valueAsNumber, event.submitter === button("improve"));
};
// Stop takes the place of Solve and Improve, so the second half of a double click would undo the first.
for (const id of ["solve", "improve"]) button(id).onclick = (event) => event.detail < 2;
button("stop").onclick = (event) => event.detail < 2 && solver.stop();
