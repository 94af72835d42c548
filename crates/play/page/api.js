// The server's requests, and the shapes of its answers.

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
 * @property {string} instance Tells this server from an earlier one on the same port.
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

const GONE = `the server has stopped: start it again on port ${location.port} to go on`;

/** @param {string} name @param {object} body */
export async function post(name, body) {
  const headers = { "content-type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`api/${name}`, request).catch(() => {
    throw new Error(GONE);
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @returns {Promise<Opening>} */
export const opening = async () => (await fetch("api/opening")).json();

/** @param {Texts} texts @returns {Promise<View>} */
export const check = async (texts) => (await post("check", textsOf(texts))).json();

/** @param {string} seed @returns {Promise<View>} */
export const generate = async (seed) => (await post("generate", { seed })).json();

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
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) throw new Error(GONE);
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const event of lines.map((line) => JSON.parse(line))) {
      yield event;
      if (event.last) return;
    }
  }
}
