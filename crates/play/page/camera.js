// Which part of the board is on the stage. Lengths are CSS pixels.

/** @import { Cell } from "./game.js" */
/** @typedef {{height: number, width: number}} Size */

const MARGIN = 20;
const MAX_CELL = 256;
const MAX_FITTED_CELL = 96;
/** This much of the board always stays on the stage. */
const HANDLE = 60;

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export class Camera {
  /** The board's top left corner. */
  x = 0;
  y = 0;
  /** The side of a cell. */
  cell = 1;
  /** Whether the board should follow the stage's size. */
  fitted = true;
  /** In cells. @type {Size} */
  board = { height: 1, width: 1 };
  /** @type {Size} */
  stage = { height: 1, width: 1 };

  get #fittedCell() {
    const room = (/** @type {keyof Size} */ side) => (this.stage[side] - 2 * MARGIN) / this.board[side];
    return clamp(Math.min(room("height"), room("width")), 0.25, MAX_FITTED_CELL);
  }

  /** Centres the board, by default at the size that fills the stage. @param {number | null} cell */
  fit(cell = null) {
    this.cell = cell ?? this.#fittedCell;
    this.x = Math.max(MARGIN, (this.stage.width - this.board.width * this.cell) / 2);
    this.y = Math.max(MARGIN, (this.stage.height - this.board.height * this.cell) / 2);
    this.fitted = cell === null;
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    const [across, high] = [this.board.width * this.cell, this.board.height * this.cell];
    this.x = clamp(this.x + right, HANDLE - across, this.stage.width - HANDLE);
    this.y = clamp(this.y + down, HANDLE - high, this.stage.height - HANDLE);
    this.fitted = false;
  }

  /** Keeps the point at `x` and `y` in place. @param {number} factor */
  zoom(factor, x = this.stage.width / 2, y = this.stage.height / 2) {
    const cell = clamp(this.cell * factor, Math.min(this.cell, this.#fittedCell / 2), MAX_CELL);
    const growth = cell / this.cell - 1;
    this.cell = cell;
    this.pan((this.x - x) * growth, (this.y - y) * growth);
  }

  /** Keeps a cell in place, and on the stage. @param {number} factor @param {Cell} cell */
  zoomAbout(factor, cell) {
    this.zoom(factor, this.x + (cell.column + 0.5) * this.cell, this.y + (cell.row + 0.5) * this.cell);
    this.reveal(cell);
  }

  /** Pans just enough to show a cell. @param {Cell} cell */
  reveal({ row, column }) {
    const shift = (/** @type {number} */ start, /** @type {number} */ room) =>
      clamp(start, MARGIN - 1, room - MARGIN + 1 - this.cell) - start;
    const right = shift(this.x + column * this.cell, this.stage.width);
    const down = shift(this.y + row * this.cell, this.stage.height);
    if (right || down) this.pan(right, down);
  }

  /** @param {number} x @param {number} y @returns {Cell | null} */
  cellAt(x, y) {
    const row = Math.floor((y - this.y) / this.cell);
    const column = Math.floor((x - this.x) / this.cell);
    const { height, width } = this.board;
    return row >= 0 && row < height && column >= 0 && column < width ? { row, column } : null;
  }

  /** The cells on the stage, and those within `spare` stages of it. @param {number} spare */
  visible(spare) {
    /** @param {number} origin @param {keyof Size} side */
    const span = (origin, side) => [
      clamp(Math.floor((-spare * this.stage[side] - origin) / this.cell), 0, this.board[side] - 1),
      clamp(Math.ceil(((1 + spare) * this.stage[side] - origin) / this.cell), 1, this.board[side]),
    ];
    const [[top, bottom], [left, right]] = [span(this.y, "height"), span(this.x, "width")];
    return { top, bottom, left, right };
  }
}
