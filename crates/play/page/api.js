// The server's requests, and the shapes of its answers.

import { find, write } from "./dom.js";

/**
 * @typedef {{board: string, placement: string}} Texts
 *
 * @typedef {object} Verdict
 * @property {number} height
 * @property {number} width
 * @property {string} cells Row by row: a piece's index in the art, `+` if safe to add, or `.`.
 * @property {number} pawns
 * @property {number} knights
 * @property {number} safe
 * @property {number[]} broken Indexes into `cells`.
 * @property {number} score
 * @property {string | null} reason
 *
 * @typedef {Texts & Verdict} View
 * @typedef {{path: string, colour: string, stroke: number | null, scale: number}} Shape
 * @typedef {{width: number, opacity: number}} Line
 * @typedef {{ground: string[], colours: string[], pieces: Shape[][], to_knight: Line, to_pawn: Line}} Art
 *
 * @typedef {{reason: string, row: number | null, column: number | null}} Rejected
 *
 * @typedef {object} Opening
 * @property {{solver: string, rejected: Rejected | null} | null} submission
 * @property {"play" | "look" | "answer"} purpose
 * @property {View} view
 * @property {string | null} seed
 * @property {number | null} cell
 * @property {boolean} plain
 * @property {Record<"light" | "dark", Record<"shapes" | "plain", Art>>} art
 *
 * @typedef {{seconds: number, knights: number, bound: number, view: View | null, last: boolean}} Progress
 */

/** The server answers only requests that carry it. Each start of the server has another. */
export const TOKEN = new URLSearchParams(location.search).get("token") ?? "";

const GONE = `the server has stopped: start it again on port ${location.port}, and go on in the page that it opens`;
/** How long an answer may take before the server is probed, and how long the probe may take. */
const PATIENCE_MS = 1500;
const RETRY_MS = 500;

/** The server understood a request, and will never grant it. */
class Refusal extends Error {}

/** @param {boolean} isSilent */
function showSilence(isSilent) {
  write("silent-port", location.port);
  find("silent", HTMLElement).hidden = !isSilent;
}

/**
 * Waits for something from the server, however long. A probe tells a silent server from a slow job.
 * @template T @param {Promise<T>} answer
 */
async function hear(answer) {
  let isWaiting = true;
  const probing = setInterval(async () => {
    const probe = await fetch("icon.svg", { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
    if (isWaiting) showSilence(!probe);
  }, PATIENCE_MS);
  try {
    const heard = await answer;
    showSilence(false);
    return heard;
  } catch {
    throw new Error(GONE);
  } finally {
    isWaiting = false;
    clearInterval(probing);
  }
}

/**
 * Repeats a request that the page cannot do without, until it is answered or refused.
 * @template T @param {() => Promise<T>} request
 */
export async function insist(request) {
  for (let failures = 0; ; failures++) {
    try {
      return await request();
    } catch (problem) {
      if (problem instanceof Refusal) throw problem;
      // A page that is being left loses its requests too, and should not cry out.
      if (failures > 0) showSilence(true);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

/** @param {string} name */
export const address = (name) => `api/${name}?token=${TOKEN}`;

/** @param {string} name @param {RequestInit} [request] */
async function send(name, request) {
  const response = await hear(fetch(address(name), request));
  if (!response.ok) throw new (response.status < 500 ? Refusal : Error)(await hear(response.text()));
  return response;
}

/** @param {string} name @param {object} body */
export const post = (name, body) =>
  send(name, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

/** @returns {Promise<Opening>} */
export const opening = async () => hear((await send("opening")).json());

/** @param {Texts} texts @returns {Promise<View>} */
export const check = async (texts) => hear((await post("check", textsOf(texts))).json());

/** @param {string} seed @returns {Promise<View>} */
export const generate = async (seed) => hear((await post("generate", { seed })).json());

/** @param {Texts} position @returns {Texts} */
export const textsOf = ({ board, placement }) => ({ board, placement });

/**
 * Yields the solve's name, then its progress.
 * @param {Texts} texts
 * @param {number} seconds
 * @returns {AsyncGenerator<{id: number} | Progress>}
 */
export async function* solve(texts, seconds) {
  const body = /** @type {ReadableStream} */ ((await post("solve", { ...texts, seconds })).body);
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value } = await hear(reader.read());
    if (value === undefined) throw new Error(GONE);
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const event of lines.map((line) => JSON.parse(line))) {
      yield event;
      if (event.last) return;
    }
  }
}
