// Boards and placements in, by paste, file or drop; texts and pictures out.

import { check, post, textsOf } from "./api.js";
import { button, find, notify, sentence, write } from "./dom.js";

/** @import { Texts, View } from "./api.js" */
/** @import { Game } from "./game.js" */
/** @typedef {{name: string, text: string}} Named */

/** Below the server's limit on a request, and well above the largest board. */
const MAX_TEXT_LENGTH = 900_000;
const TOO_LARGE = `a text may have at most ${MAX_TEXT_LENGTH} characters`;
const KINDS = /** @type {const} */ (["board", "placement"]);

/** Unlike `file.text()`, a reader heeds UTF-16's byte-order mark. @param {File} file @returns {Promise<string>} */
const read = (file) =>
  new Promise((resolve, reject) => {
    if (file.size > 2 * MAX_TEXT_LENGTH) return reject(new Error(TOO_LARGE));
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read`));
    reader.readAsText(file);
  });

/**
 * Its pieces tell what a text is. One with none is told by its file's name, as the downloads are
 * named; failing that it is a placement if it has the size of the board that is shown, and is not that board.
 * @param {Named} named @param {View} shown @returns {keyof Texts}
 */
function kindOf({ name, text }, shown) {
  const lines = text.split(/[\r\n]/).filter((line) => !line.includes("="));
  if (lines.some((line) => /k/i.test(line))) return "placement";
  if (lines.some((line) => /p/i.test(line))) return "board";
  const widths = lines.map((line) => line.split(".").length - 1).filter((width) => width > 0);
  const fits = widths.length === shown.height && widths[0] === shown.width && shown.pawns > 0;
  return KINDS.find((kind) => name.toLowerCase().includes(kind)) ?? (fits ? "placement" : "board");
}

/** @param {Game} game @param {boolean} boardIsFixed */
export function offerImports(game, boardIsFixed) {
  /** A blank board stands for the present one. @param {Texts} texts */
  async function load({ board, placement }) {
    if (Math.max(board.length, placement.length) > MAX_TEXT_LENGTH) throw new Error(TOO_LARGE);
    if (!(board + placement).trim()) throw new Error("there is nothing to load");
    const view = await check({ board: board.trim() ? board : game.position.board, placement });
    const same = view.board === game.position.board;
    if (boardIsFixed && !same) throw new Error("the tester's board cannot be changed");
    game[placement.trim() ? "load" : "loadBoard"](view, same ? game.position.seed : null);
  }

  /** @param {Named[]} inputs */
  async function loadAny(inputs) {
    const [first, second] = inputs;
    const kinds = inputs.map((input) => kindOf(input, game.view));
    // Beside a board with pawns or a placement with knights, a text with no piece is the other.
    const bare = second && kinds[0] === kinds[1] ? inputs.findIndex(({ text }) => !/[kp]/i.test(text)) : -1;
    if (bare >= 0) kinds[bare] = kinds[bare] === "board" ? "placement" : "board";
    if (new Set(kinds).size < inputs.length) throw new Error("drop at most one board and one placement");
    return load({ board: "", placement: "", [kinds[0]]: first.text, ...(second && { [kinds[1]]: second.text }) });
  }

  const dialog = find("opener", HTMLDialogElement);
  const form = find("opener-form", HTMLFormElement);
  const area = (/** @type {string} */ kind) => find(`${kind}-text`, HTMLTextAreaElement);
  const complain = (/** @type {unknown} */ problem) => write("opener-error", sentence(problem));
  button("open").onclick = () => {
    write("opener-error", "");
    dialog.showModal();
    area(boardIsFixed ? "placement" : "board").focus();
  };
  button("opener-cancel").onclick = () => dialog.close();
  for (const kind of KINDS) {
    const picker = find(`${kind}-file`, HTMLInputElement);
    button(`${kind}-pick`).onclick = () => picker.click();
    picker.onchange = () => {
      const file = picker.files?.[0];
      if (file) read(file).then((value) => Object.assign(area(kind), { value }), complain);
      picker.value = "";
    };
  }
  form.onsubmit = (event) => {
    event.preventDefault();
    load({ board: area("board").value, placement: area("placement").value }).then(() => {
      form.reset();
      dialog.close();
    }, complain);
  };

  document.onpaste = (event) => {
    if (dialog.open || event.target instanceof HTMLInputElement) return;
    loadAny([{ name: "", text: event.clipboardData?.getData("text") ?? "" }]).catch(notify);
  };
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    dialog.close();
    const named = files.map(async (file) => ({ name: file.name, text: await read(file) }));
    Promise.all(named).then(loadAny).catch(notify);
  };
}

/** @param {Game} game @param {() => {theme: string, plain: boolean}} style */
export function offerDownloads(game, style) {
  /** @param {string} name @param {Blob} content */
  function save(name, content) {
    const { seed } = game.position;
    const href = URL.createObjectURL(content);
    Object.assign(document.createElement("a"), { href, download: seed ? `seed-${seed}-${name}` : name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  for (const kind of KINDS) {
    button(`save-${kind}`).onclick = () => save(`${kind}.txt`, new Blob([game.position[kind]]));
  }
  for (const format of ["png", "svg"]) {
    button(`save-${format}`).onclick = () =>
      post("picture", { ...textsOf(game.position), ...style(), format })
        .then(async (response) => save(`picture.${format}`, await response.blob()))
        .catch(notify);
  }
}
