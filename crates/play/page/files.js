// Boards and placements in, by paste, file or drop; texts and pictures out.

import { check, post, textsOf } from "./api.js";
import { button, find, notify, sentence, write } from "./dom.js";

/** @import { Texts } from "./api.js" */
/** @import { Game } from "./game.js" */

/** Below the server's limit on a request, and well above the largest board. */
const MAX_TEXT_BYTES = 900_000;
const TOO_LARGE = `a text may have at most ${MAX_TEXT_BYTES} bytes`;
const KINDS = /** @type {const} */ (["board", "placement"]);

/** @param {File} file */
const read = (file) => (file.size > MAX_TEXT_BYTES ? Promise.reject(new Error(TOO_LARGE)) : file.text());

/** @param {Game} game @param {boolean} boardIsFixed */
export function offerImports(game, boardIsFixed) {
  /** A blank board stands for the present one. @param {Texts} texts */
  async function load({ board, placement }) {
    if (Math.max(board.length, placement.length) > MAX_TEXT_BYTES) throw new Error(TOO_LARGE);
    if (!(board + placement).trim()) throw new Error("there is nothing to load");
    const view = await check({ board: board.trim() ? board : game.position.board, placement });
    const same = view.board === game.position.board;
    if (boardIsFixed && !same) throw new Error("the tester's board cannot be changed");
    game.load(view, same ? game.position.seed : null);
  }

  /** Of bare texts, one with a row that holds a knight is the placement. @param {string[]} texts */
  function loadAny(texts) {
    const isPlacement = (/** @type {string} */ text) =>
      text.split("\n").some((line) => /k/i.test(line) && !line.includes("="));
    return load({ board: texts.find((text) => !isPlacement(text)) ?? "", placement: texts.find(isPlacement) ?? "" });
  }

  const dialog = find("opener", HTMLDialogElement);
  const form = find("opener-form", HTMLFormElement);
  const area = (/** @type {string} */ kind) => find(`${kind}-text`, HTMLTextAreaElement);
  const complain = (/** @type {unknown} */ problem) => write("opener-error", sentence(problem));
  button("open").onclick = () => {
    form.reset();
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
    load({ board: area("board").value, placement: area("placement").value }).then(() => dialog.close(), complain);
  };

  document.onpaste = (event) => {
    if (dialog.open || event.target instanceof HTMLInputElement) return;
    loadAny([event.clipboardData?.getData("text") ?? ""]).catch(notify);
  };
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    dialog.close();
    Promise.all(files.map(read)).then(loadAny).catch(notify);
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
