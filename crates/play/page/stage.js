// The board on the screen. A pan or zoom only moves the last painting; a sharp one follows at rest.

import { Camera } from "./camera.js";
import { brush, counted, find, write } from "./dom.js";
import {
  BROKEN,
  isKnight,
  isPiece,
  markAt,
  PAWN,
  paintBoard,
  paintCursor,
  paintRejected,
  SAFE,
  targets,
} from "./painter.js";

/** @import { Rejected, View } from "./api.js" */
/** @import { Cell } from "./game.js" */
/** @import { Look, Region } from "./painter.js" */

/** How much is painted beyond each edge of the stage, as a share of it. */
const SPARE = 0.3;
const REST_MS = 90;

export class Stage {
  camera = new Camera();
  overlay = find("overlay", HTMLCanvasElement);
  /** @type {Cell | null} */
  cursor = null;
  #canvas = find("board", HTMLCanvasElement);
  /** What the canvas holds, or null if it is stale. @type {{region: Region, side: number} | null} */
  #painted = null;
  /** @type {Rejected | null} */
  #rejected = null;
  #frame = 0;
  #rest = 0;

  /** @param {View} view @param {Look} look @param {number | null} cell */
  constructor(view, look, cell) {
    this.view = view;
    this.look = look;
    this.camera.board = view;
    this.#measure();
    this.camera.fit(cell);
    new ResizeObserver(() => this.#measure()).observe(this.overlay);
  }

  /** @param {View} view @param {Look} look */
  show(view, look) {
    if (view === this.view && look === this.look) return;
    const resized = view.height !== this.view.height || view.width !== this.view.width;
    this.view = view;
    this.look = look;
    this.camera.board = view;
    if (resized) {
      this.cursor = null;
      this.camera.fit();
    }
    this.#repaint();
  }

  /** Marks where the tester found fault. @param {Rejected | null} rejected */
  mark(rejected) {
    this.#rejected = rejected;
    this.refresh();
  }

  /** Call it after moving the camera or the cursor. */
  refresh() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#placeBoard();
      this.#paintOverlay();
    });
  }

  #repaint() {
    this.#painted = null;
    this.refresh();
  }

  #measure() {
    const { width, height } = this.overlay.getBoundingClientRect();
    this.camera.stage = { width, height };
    this.overlay.width = Math.round(width * devicePixelRatio);
    this.overlay.height = Math.round(height * devicePixelRatio);
    if (this.camera.fitted) this.camera.fit();
    this.refresh();
  }

  #placeBoard() {
    const { camera } = this;
    const side = camera.cell * devicePixelRatio;
    if (!this.#painted || !covers(this.#painted.region, camera.visible(0))) {
      this.#painted = { region: camera.visible(SPARE), side };
      paintBoard(this.#canvas, this.view, this.look, this.#painted.region, side);
    }
    const { region, side: paintedSide } = this.#painted;
    const snap = (/** @type {number} */ length) => Math.round(length * devicePixelRatio) / devicePixelRatio;
    const [x, y] = [snap(camera.x + region.left * camera.cell), snap(camera.y + region.top * camera.cell)];
    this.#canvas.style.transform = `translate(${x}px, ${y}px) scale(${camera.cell / paintedSide})`;
    clearTimeout(this.#rest);
    if (side !== paintedSide) this.#rest = setTimeout(() => this.#repaint(), REST_MS);
  }

  #paintOverlay() {
    const { camera, cursor, view } = this;
    const context = brush(this.overlay);
    context.reset();
    write("cell", cursor ? describe(view, cursor) : "");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.transform(camera.cell, 0, 0, camera.cell, camera.x + camera.cell / 2, camera.y + camera.cell / 2);
    if (this.#rejected) paintRejected(context, view, this.look, this.#rejected, camera.cell);
    if (cursor) paintCursor(context, view, this.look, cursor, camera.cell);
  }
}

/** @param {Region} outer @param {Region} inner */
const covers = (outer, inner) =>
  outer.top <= inner.top && outer.left <= inner.left && outer.bottom >= inner.bottom && outer.right >= inner.right;

/** @param {View} view @param {Cell} cell */
function describe(view, cell) {
  const mark = markAt(view, cell);
  const place = `Row ${cell.row + 1}, column ${cell.column + 1}`;
  const attacked = targets(view, cell).map((to) => markAt(view, to));
  const count = attacked.filter(isPiece).length;
  const pieces = counted(count, "piece");
  if (mark === PAWN) return `${place}: a pawn`;
  if (mark === SAFE) return `${place}: safe to add`;
  if (mark === BROKEN) return `${place}: a broken knight that attacks ${pieces}`;
  if (isPiece(mark)) return `${place}: a knight that attacks ${pieces}`;
  const whole = attacked.filter((other) => isKnight(other) && other !== BROKEN).length;
  const harms = [];
  if (count !== 2) harms.push(`attack ${pieces}`);
  if (whole > 0) harms.push(`break ${whole === 1 ? "another" : `${whole} others`}`);
  return `${place}: not safe, a knight here would ${harms.join(" and ") || "attack one that has too many"}`;
}
