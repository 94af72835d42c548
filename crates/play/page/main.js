// Builds the page from the server's opening, and joins its parts.

import { check, generate, opening } from "./api.js";
import { listen } from "./controls.js";
import { button, find, notify } from "./dom.js";
import { offerDownloads, offerImports } from "./files.js";
import { Game } from "./game.js";
import { showPanel } from "./panel.js";
import { Solver } from "./solver.js";
import { Stage } from "./stage.js";
import { restore } from "./storage.js";
import { attendTester, rejection } from "./tester.js";

/** @import { Cell } from "./game.js" */

const RANDOM_SEEDS = 100_000;
const INKS = {
  light: { ink: "#22252c", safeColour: "#35b779ff" },
  dark: { ink: "#ffffff", safeColour: "#3fae7cff" },
};

const opened = await opening();
const { purpose, view, seed, cell, plain, art } = opened;
const game = new Game(view, seed);
const save = await restore(game, opened);
const solver = new Solver(game);
const seedField = find("seed", HTMLInputElement);
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {"light" | "dark"} */
let theme = systemIsDark.matches ? "dark" : "light";

const isOn = (/** @type {string} */ id) => button(id).ariaPressed === "true";
/** @param {string} id @param {boolean} on */
const press = (id, on) => button(id).setAttribute("aria-pressed", String(on));
const look = () => ({
  art: art[theme][isOn("show-plain") ? "plain" : "shapes"],
  lines: isOn("show-lines"),
  safe: isOn("show-safe"),
  ...INKS[theme],
});

document.body.dataset.purpose = purpose;
press("show-plain", plain);
if (purpose !== "play") attendTester(game, opened);
const stage = new Stage(game.view, look(), cell);

/** @type {string | null | undefined} */
let shownSeed;
game.onChange = () => {
  const rejected = rejection(game, opened);
  stage.show(game.view, stage.look);
  stage.mark(rejected);
  showPanel(game, solver, rejected);
  save();
  // What the user is typing stays until the board changes.
  if (shownSeed !== game.checked.seed) seedField.value = game.checked.seed ?? "";
  shownSeed = game.checked.seed;
};
game.onChange();

/** @param {boolean} dark */
function setTheme(dark) {
  theme = dark ? "dark" : "light";
  document.documentElement.dataset.theme = theme;
  stage.show(game.view, look());
}
systemIsDark.onchange = () => setTheme(systemIsDark.matches);
button("theme").onclick = () => setTheme(theme === "light");
button("help").onclick = () => find("guide", HTMLDialogElement).showModal();
for (const id of ["show-lines", "show-safe", "show-plain"]) {
  button(id).onclick = () => {
    press(id, !isOn(id));
    stage.show(game.view, look());
  };
}

const toolButtons = ["tool-knight", "tool-pawn"];
for (const chosen of toolButtons) {
  button(chosen).onclick = () => {
    for (const id of toolButtons) press(id, id === chosen);
  };
}
const knight = (/** @type {Cell} */ at) => game.toggleKnight(at);
const pawn = (/** @type {Cell} */ at) => purpose === "play" && game.togglePawn(at);
listen(stage, { knight, pawn, chosen: (at) => (isOn("tool-pawn") ? pawn(at) : knight(at)) });
button("undo").onclick = () => game.undo();
button("redo").onclick = () => game.redo();
button("clear").onclick = () => game.clear();

/** @param {string} text */
const loadSeed = (text) => generate(text).then((board) => game.load(board, text.trim()), notify);
find("seeds", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  loadSeed(seedField.value);
};
button("random").onclick = () => loadSeed(String(1 + Math.floor(Math.random() * RANDOM_SEEDS)));
find("blank", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  const [height, width] = ["rows", "columns"].map((id) => find(id, HTMLInputElement).valueAsNumber);
  const board = `${".".repeat(width)}\n`.repeat(height);
  check({ board, placement: "" }).then((blank) => game.load(blank, null), notify);
};
offerImports(game, purpose !== "play");
offerDownloads(game, () => ({ theme, plain: isOn("show-plain") }));

find("solver", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  solver.start(find("seconds", HTMLInputElement).valueAsNumber, event.submitter === button("improve"));
};
// Stop takes the place of Solve and Improve, so the second half of a double click would undo the first.
for (const id of ["solve", "improve"]) button(id).onclick = (event) => event.detail < 2;
button("stop").onclick = (event) => event.detail < 2 && solver.stop();
