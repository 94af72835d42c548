// Paints a view on a canvas, with the same art as the pictures. Lengths are device pixels.

import { brush } from "./dom.js";

/** @import { Art, Rejected, Shape, View } from "./api.js" */
/** @import { Cell } from "./game.js" */
/** @typedef {{top: number, bottom: number, left: number, right: number}} Region */
/** @typedef {{art: Art, lines: boolean, safe: boolean, ink: string, safeColour: string}} Look */

export const BROKEN = "6";
export const PAWN = "7";
export const SAFE = "+";

const MOVES = [
  [-2, -1],
  [-2, 1],
  [-1, -2],
  [-1, 2],
  [1, -2],
  [1, 2],
  [2, -1],
  [2, 1],
];
/** The side of a cell in the art's units. */
const UNITS = 100;
/** Below this, each piece fills its cell with one colour. */
const SMALLEST_SHAPE = 6;
const SAFE_DOT = "M39 50a11 11 0 0 1 22 0a11 11 0 0 1 -22 0Z";

/** @param {View} view @param {Cell} cell */
export const markAt = (view, { row, column }) => view.cells[row * view.width + column];
/** @param {string} mark */
export const isPiece = (mark) => mark >= "0";
/** @param {string} mark */
export const isKnight = (mark) => isPiece(mark) && mark !== PAWN;

/** The cells a knight's move away. @param {View} view @param {Cell} from */
export function targets({ height, width }, from) {
  const cells = MOVES.map(([down, right]) => ({ row: from.row + down, column: from.column + right }));
  return cells.filter(({ row, column }) => row >= 0 && row < height && column >= 0 && column < width);
}

/**
 * Sizes the canvas to a region of the board, and paints it.
 * @param {HTMLCanvasElement} canvas @param {View} view @param {Look} look @param {Region} region @param {number} side
 */
export function paintBoard(canvas, view, look, region, side) {
  const { top, bottom, left, right } = region;
  canvas.width = Math.ceil((right - left) * side);
  canvas.height = Math.ceil((bottom - top) * side);
  const context = brush(canvas);
  const flat = side < SMALLEST_SHAPE;
  context.imageSmoothingEnabled = side < 1;
  context.drawImage(ground(view, look, region, flat), 0, 0, (right - left) * side, (bottom - top) * side);
  if (flat) return;
  if (look.lines) paintAttacks(context, view, look.art, region, side);

  const sprites = new Map(look.art.pieces.map((shapes, index) => [String(index), sprite(shapes, side)]));
  const dot = { path: SAFE_DOT, colour: look.safeColour, stroke: null, scale: 1 };
  if (look.safe) sprites.set(SAFE, sprite([dot], side));
  for (let row = top; row < bottom; row++) {
    for (let column = left; column < right; column++) {
      const image = sprites.get(markAt(view, { row, column }));
      if (image) context.drawImage(image, Math.round((column - left) * side), Math.round((row - top) * side));
    }
  }
}

/** One pixel a cell. @param {View} view @param {Look} look @param {Region} region @param {boolean} flat */
function ground(view, { art, safe, safeColour }, { top, bottom, left, right }, flat) {
  const bytes = (/** @type {string} */ colour) =>
    [1, 3, 5, 7].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  const squares = art.ground.map(bytes);
  const fills = new Map(art.colours.map((colour, index) => [String(index), bytes(colour)]));
  if (safe)
    fills.set(
      SAFE,
      bytes(safeColour).map((byte, at) => (byte + 2 * squares[0][at]) / 3),
    );
  const image = new ImageData(right - left, bottom - top);
  for (let row = top, at = 0; row < bottom; row++) {
    for (let column = left; column < right; column++, at += 4) {
      const fill = flat ? fills.get(markAt(view, { row, column })) : squares[(row + column) % 2];
      image.data.set(fill ?? squares[0], at);
    }
  }
  const canvas = blank(image.width, image.height);
  brush(canvas).putImageData(image, 0, 0);
  return canvas;
}

/** @param {CanvasRenderingContext2D} context @param {View} view @param {Art} art @param {Region} region @param {number} side */
function paintAttacks(context, view, art, { top, bottom, left, right }, side) {
  context.save();
  context.setTransform(side, 0, 0, side, (0.5 - left) * side, (0.5 - top) * side);
  // A knight two cells outside the region can still reach into it.
  for (let row = Math.max(0, top - 2); row < Math.min(view.height, bottom + 2); row++) {
    for (let column = Math.max(0, left - 2); column < Math.min(view.width, right + 2); column++) {
      const from = { row, column };
      const mark = markAt(view, from);
      if (!isKnight(mark)) continue;
      context.strokeStyle = art.colours[Number(mark)];
      for (const to of targets(view, from)) {
        const other = markAt(view, to);
        // Of two knights only one draws the line: a broken one, or else the upper one.
        const draws = other === PAWN || mark > other || (mark === other && to.row > row);
        if (!isPiece(other) || !draws) continue;
        const line = other === PAWN ? art.to_pawn : art.to_knight;
        context.globalAlpha = line.opacity;
        context.lineWidth = line.width / UNITS;
        strokeLine(context, from, to);
      }
    }
  }
  context.restore();
}

/**
 * Paints the cursor, the cells that a knight there attacks, and its chain.
 * The context's unit is a cell, and its origin the centre of the first.
 * @param {CanvasRenderingContext2D} context @param {View} view @param {Look} look @param {Cell} cursor @param {number} side
 */
export function paintCursor(context, view, look, cursor, side) {
  const mark = markAt(view, cursor);
  const thin = Math.max(0.025, 1.5 / side);
  /** @param {Cell} cell @param {number} size */
  const frame = ({ row, column }, size) => {
    context.beginPath();
    context.roundRect(column - size / 2, row - size / 2, size, size, 0.16);
  };
  if (isKnight(mark) && mark !== BROKEN) {
    context.fillStyle = look.art.colours[Number(mark)];
    context.globalAlpha = 0.28;
    for (const cell of chain(view, cursor)) {
      frame(cell, 1);
      context.fill();
    }
  }
  context.strokeStyle = mark === BROKEN ? look.art.colours[Number(BROKEN)] : look.ink;
  context.lineWidth = thin;
  context.lineCap = "round";
  for (const target of mark === PAWN ? [] : targets(view, cursor)) {
    const attacked = isPiece(markAt(view, target));
    context.globalAlpha = attacked ? 0.9 : 0.2;
    frame(target, attacked ? 1 : 0.7);
    context.stroke();
    // A quarter of the way from one centre to the other is the cell's edge.
    const along = (/** @type {number} */ share) => ({
      row: cursor.row + (target.row - cursor.row) * share,
      column: cursor.column + (target.column - cursor.column) * share,
    });
    if (attacked) strokeLine(context, along(0.25), along(0.75));
  }
  context.globalAlpha = 1;
  context.lineWidth = 1.7 * thin;
  frame(cursor, 1);
  context.stroke();
}

/**
 * Frames the cell or the row that the tester rejected, in the units of `paintCursor`.
 * @param {CanvasRenderingContext2D} context @param {View} view @param {Look} look @param {Rejected} rejected @param {number} side
 */
export function paintRejected(context, view, look, { row, column }, side) {
  if (row === null) return;
  // The frame stays large around a cell of a few pixels.
  const margin = Math.max(0, 10 / side - 0.5);
  const width = column === null ? view.width : 1;
  context.strokeStyle = look.art.colours[Number(BROKEN)];
  context.lineWidth = Math.max(0.07, 3 / side);
  context.strokeRect((column ?? 0) - 0.5 - margin, row - 0.5 - margin, width + 2 * margin, 1 + 2 * margin);
}

/** @param {View} view @param {Cell} first */
function chain(view, first) {
  const members = new Map([[first.row * view.width + first.column, first]]);
  for (const member of members.values()) {
    for (const cell of targets(view, member)) {
      if (markAt(view, cell) === markAt(view, first)) members.set(cell.row * view.width + cell.column, cell);
    }
  }
  return members.values();
}

/** @param {CanvasRenderingContext2D} context @param {Cell} from @param {Cell} to */
function strokeLine(context, from, to) {
  context.beginPath();
  context.moveTo(from.column, from.row);
  context.lineTo(to.column, to.row);
  context.stroke();
}

/** @param {Shape[]} shapes @param {number} side */
function sprite(shapes, side) {
  const canvas = blank(Math.ceil(side), Math.ceil(side));
  const context = brush(canvas);
  context.lineCap = "round";
  context.lineJoin = "round";
  for (const { path, colour, stroke, scale } of shapes) {
    const [zoom, shift] = [(side * scale) / UNITS, (side * (1 - scale)) / 2];
    context.setTransform(zoom, 0, 0, zoom, shift, shift);
    context.fillStyle = colour;
    context.strokeStyle = colour;
    context.lineWidth = stroke ?? 1;
    if (stroke) context.stroke(new Path2D(path));
    else context.fill(new Path2D(path));
  }
  return canvas;
}

/** @param {number} width @param {number} height */
const blank = (width, height) => Object.assign(document.createElement("canvas"), { width, height });
