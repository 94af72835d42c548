// The mouse, the fingers and the keyboard on the board.

import { clamp } from "./camera.js";
import { button } from "./dom.js";
import { BROKEN, SAFE } from "./painter.js";

/** @import { Cell } from "./game.js" */
/** @import { Stage } from "./stage.js" */
/** @typedef {Record<"chosen" | "knight" | "pawn", (cell: Cell) => void>} Tools */

/** A press that strays further is a drag. */
const CLICK_SLACK = 5;
/** A finger that rests longer only inspects its cell. */
const TAP_MS = 500;
const ZOOM_STEP = 1.4;
/** A jump to a cell zooms in until cells are this wide, or nobody could see where it went. */
const LEGIBLE_CELL = 24;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
/** @type {Record<string, string>} */
const BUTTON_KEYS = {
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  0: "fit",
  b: "next-broken",
  n: "next-safe",
  "?": "help",
};

/** @param {Stage} stage @param {Tools} tools */
export function listen(stage, tools) {
  listenToPointers(stage, tools);
  listenToKeys(stage, tools);
  const zoom = (/** @type {number} */ factor) =>
    stage.cursor ? stage.camera.zoomAbout(factor, stage.cursor) : stage.camera.zoom(factor);
  const actions = {
    "zoom-in": () => zoom(ZOOM_STEP),
    "zoom-out": () => zoom(1 / ZOOM_STEP),
    fit: () => stage.camera.fit(),
    "next-broken": () => goToNext(stage, BROKEN),
    "next-safe": () => goToNext(stage, SAFE),
  };
  for (const [id, action] of Object.entries(actions)) {
    button(id).onclick = () => {
      action();
      stage.refresh();
    };
  }
}

/** @param {Stage} stage @param {Tools} tools */
function listenToPointers(stage, tools) {
  const { overlay, camera } = stage;
  /** Where each pressed pointer last moved the board. @type {Map<number, {x: number, y: number}>} */
  const pressed = new Map();
  let dragging = false;
  let pressTime = 0;

  overlay.onpointerdown = (event) => {
    if (event.button === 2) return;
    overlay.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    dragging = pressed.size > 1 || event.button !== 0;
    pressTime = event.timeStamp;
    stage.cursor = camera.cellAt(event.offsetX, event.offsetY);
    stage.refresh();
  };
  overlay.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    const last = pressed.get(pointerId);
    if (last && (dragging || Math.hypot(x - last.x, y - last.y) > CLICK_SLACK)) {
      dragging = true;
      overlay.classList.add("panning");
      const pivot = [...pressed.values()].find((other) => other !== last);
      if (pivot) {
        const spread = (/** @type {typeof last} */ end) => Math.hypot(end.x - pivot.x, end.y - pivot.y) || 1;
        camera.zoom(spread({ x, y }) / spread(last), pivot.x, pivot.y);
      } else camera.pan(x - last.x, y - last.y);
      pressed.set(pointerId, { x, y });
    }
    stage.cursor = last && dragging ? null : camera.cellAt(x, y);
    stage.refresh();
  };
  /** @param {PointerEvent} event */
  const release = (event) => {
    if (!pressed.delete(event.pointerId)) return;
    overlay.classList.remove("panning");
    stage.cursor = camera.cellAt(event.offsetX, event.offsetY);
    const isHeld = event.pointerType === "touch" && event.timeStamp - pressTime > TAP_MS;
    if (stage.cursor && !dragging && !isHeld && event.type === "pointerup") tools.chosen(stage.cursor);
    stage.refresh();
  };
  overlay.onpointerup = release;
  overlay.onpointercancel = release;
  overlay.onpointerleave = (event) => {
    if (event.pointerType === "mouse") stage.cursor = null;
    stage.refresh();
  };
  overlay.onwheel = (event) => {
    event.preventDefault();
    // A pinch on a touchpad arrives as small steps with Ctrl held.
    const rate = event.ctrlKey ? 0.01 : 0.002;
    camera.zoom(Math.exp(clamp(-event.deltaY * rate, -0.4, 0.4)), event.offsetX, event.offsetY);
    stage.refresh();
  };
}

/** @param {Stage} stage @param {Tools} tools */
function listenToKeys(stage, tools) {
  stage.overlay.onfocus = () => {
    if (!stage.cursor && stage.overlay.matches(":focus-visible")) moveCursor(stage, [0, 0], 0);
  };
  document.onkeydown = (event) => {
    if (document.querySelector("dialog[open]")) return;
    const key = event.key.toLowerCase();
    if (key === "escape") return button("stop").click();
    if (event.target instanceof HTMLInputElement || event.altKey) return;
    const onBoard = event.target === stage.overlay || event.target === document.body;
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      button(key === "y" || event.shiftKey ? "redo" : "undo").click();
    } else if (event.key in ARROWS) {
      moveCursor(stage, ARROWS[event.key], event.shiftKey ? 10 : 1);
    } else if (key in BUTTON_KEYS) {
      button(BUTTON_KEYS[key]).click();
    } else if (stage.cursor && (key === "k" || key === "p")) {
      tools[key === "k" ? "knight" : "pawn"](stage.cursor);
    } else if (stage.cursor && onBoard && (key === " " || key === "enter")) {
      tools.chosen(stage.cursor);
    } else return;
    event.preventDefault();
  };
}

/** The first press only shows the cursor. @param {Stage} stage @param {[number, number]} step @param {number} times */
function moveCursor(stage, [down, right], times) {
  const { cursor, view, camera } = stage;
  const { top, left } = camera.visible(0);
  const row = cursor ? clamp(cursor.row + down * times, 0, view.height - 1) : top;
  const column = cursor ? clamp(cursor.column + right * times, 0, view.width - 1) : left;
  goTo(stage, { row, column });
}

/** @param {Stage} stage @param {string} mark */
function goToNext(stage, mark) {
  const { cells, width } = stage.view;
  const after = stage.cursor ? stage.cursor.row * width + stage.cursor.column + 1 : 0;
  const at = cells.includes(mark, after) ? cells.indexOf(mark, after) : cells.indexOf(mark);
  if (at < 0) return;
  const cell = { row: Math.floor(at / width), column: at % width };
  if (stage.camera.cell < LEGIBLE_CELL) stage.camera.zoomAbout(LEGIBLE_CELL / stage.camera.cell, cell);
  goTo(stage, cell);
}

/** @param {Stage} stage @param {Cell} cell */
function goTo(stage, cell) {
  stage.cursor = cell;
  stage.camera.reveal(cell);
  stage.overlay.focus();
  stage.refresh();
}
