// A history as it is stored: each position is told by how it differs from its neighbour.

/** @import { History, Position } from "./game.js" */
/**
 * A text, or how much of another's start and end it keeps, and what is between. Version 1 has only texts.
 * @typedef {string | [number, number, string]} Patch
 * @typedef {{board: Patch, placement: Patch, seed: string | null}} Step
 * @typedef {{past: Step[], position: Position, future: Step[]}} Packed
 */

/** The most characters of each of past and future. They are written at every edit. */
const HISTORY_LENGTH = 500_000;

/** Comparing all of a long history at every edit would be slow. @type {WeakMap<Position, {next: Position, step: Step, length: number}>} */
const known = new WeakMap();

/** @param {History} history @returns {Packed} */
export function pack({ past, position, future }) {
  return { past: toSteps(past, position), position, future: toSteps(future, position) };
}

/** @param {Packed} packed @returns {History} */
export function unpack({ past, position, future }) {
  return { past: fromSteps(past, position), position, future: fromSteps(future, position) };
}

/** The last positions that fit, and at least one. @param {Position[]} positions @param {Position} present */
function toSteps(positions, present) {
  const steps = [];
  for (let at = positions.length - 1, length = 0; at >= 0 && length <= HISTORY_LENGTH; at--) {
    const found = stepTo(positions[at], positions[at + 1] ?? present);
    steps.push(found.step);
    length += found.length;
  }
  return steps.reverse();
}

/** @param {Step[]} steps @param {Position} present */
function fromSteps(steps, present) {
  let next = present;
  const positions = steps.toReversed().map(({ board, placement, seed }) => {
    next = { board: patched(next.board, board), placement: patched(next.placement, placement), seed };
    return next;
  });
  return positions.reverse();
}

/** @param {Position} position @param {Position} next */
function stepTo(position, next) {
  let found = known.get(position);
  if (found?.next !== next) {
    const { board, placement, seed } = position;
    const step = { board: patch(next.board, board), placement: patch(next.placement, placement), seed };
    found = { next, step, length: JSON.stringify(step).length };
    known.set(position, found);
  }
  return found;
}

/** @param {string} from @param {string} to @returns {Patch} */
function patch(from, to) {
  const shorter = Math.min(from.length, to.length);
  let [start, end] = [from === to ? shorter : 0, 0];
  while (start < shorter && from[start] === to[start]) start++;
  while (start + end < shorter && from.at(-1 - end) === to.at(-1 - end)) end++;
  return [start, end, to.slice(start, to.length - end)];
}

/** @param {string} from @param {Patch} change */
function patched(from, change) {
  if (typeof change === "string") return change;
  const [start, end, between] = change;
  return from.slice(0, start) + between + from.slice(from.length - end);
}
