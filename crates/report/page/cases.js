// The report's table of cases, which sorts and filters. `case_data.rs` packs its rows.

/**
 * @typedef {object} Texts
 * @property {string[]} runs
 * @property {[isShort: boolean, age: number][]} turns Which runs come first: the full, and then the newest.
 * @property {[string, string][]} ends What each run's commands begin and end with.
 * @property {string[]} verdicts
 * @property {string[]} reasons The rows of a grid may follow, a line each.
 * @property {string[]} data
 * @property {string[]} middles What stands between those ends.
 *
 * A result is run, verdict, seconds and middle; then score and loss if it was accepted;
 * then perhaps reason, and perhaps data.
 * @typedef {[name: string, size: number, best: number | null, isScored: boolean, results: number[][]]} Case
 * @typedef {"case" | "run" | "verdict" | "loss" | "score" | "best" | "seconds" | "size"} Key
 * @typedef {ReturnType<typeof unpack>[number]} Row
 */

const PAGE_ROWS = 25;
const WORDS = ["case", "run", "verdict"];

/** @template {Element} T @param {string} id @param {new () => T} kind @returns {T} */
function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`#${id} is no ${kind.name}`);
  return element;
}

/** @type {[Case[], Texts]} */
const [cases, texts] = JSON.parse(find("data", HTMLScriptElement).text);
const inOrder = new Intl.Collator("en", { numeric: true }).compare;
// All of a score's whole part, and seven digits of a fraction, as in the terminal.
const readable = new Intl.NumberFormat("en", {
  maximumFractionDigits: 0,
  maximumSignificantDigits: 7,
  roundingPriority: "morePrecision",
}).format;

/** @param {Case} packed */
function unpack([name, size, best, isScored, results]) {
  return results.map(([runIndex, verdictIndex, seconds, middle, ...rest]) => {
    const verdict = texts.verdicts[verdictIndex];
    const failed = verdict !== "accepted";
    const [reason = 0, data = 0] = rest.slice(failed ? 0 : 2);
    return {
      case: name,
      size,
      best,
      runIndex,
      run: texts.runs[runIndex],
      verdict,
      failed,
      seconds,
      score: failed ? null : rest[0],
      loss: isScored ? (failed ? 100 : rest[1] / 1000) : null,
      reason: texts.reasons[reason],
      data: texts.data[data],
      middle: texts.middles[middle],
    };
  });
}

const rows = cases.flatMap(unpack);
const headings = [...find("cases", HTMLTableElement).querySelectorAll("th")];
const keys = headings.map((heading) => /** @type {Key} */ (heading.dataset.key));
const search = find("find", HTMLInputElement);
const runChoice = find("run", HTMLSelectElement);
const verdictChoice = find("verdict", HTMLSelectElement);
const filters = [search, runChoice, verdictChoice];
const more = find("more", HTMLButtonElement);
let limit = PAGE_ROWS;
/** @type {[Key, boolean] | null} */
let order = null;

/** @param {Key} key */
const classOf = (key) => (WORDS.includes(key) ? key : "number");

/** @param {string} tag @param {string} textContent */
const make = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

/** @param {Row} row @param {Key} key */
function shown(row, key) {
  const value = row[key];
  if (typeof value !== "number") return value ?? "-";
  if (key === "loss") return `${value.toFixed(2)}%`;
  return key === "seconds" ? value.toFixed(3) : readable(value);
}

/** @param {HTMLTableSectionElement} body @param {Row} row */
function append(body, row) {
  const line = Object.assign(body.insertRow(), { className: row.failed ? "rejected" : "" });
  for (const key of keys) Object.assign(line.insertCell(), { textContent: shown(row, key), className: classOf(key) });
  const why = make("div", "");
  const [reason, ...grid] = row.reason.split("\n");
  if (reason) why.append(make("samp", reason));
  if (grid.length) why.appendChild(make("pre", grid.join("\n"))).style.setProperty("--columns", `${grid[0].length}`);
  if (row.data) why.append(make("small", row.data));
  const command = make("code", texts.ends[row.runIndex].join(row.middle));
  const below = Object.assign(document.createElement("tr"), { className: "why" });
  Object.assign(below.insertCell(), { colSpan: keys.length }).append(why);
  const unfold = (/** @type {boolean} */ isOpen) => {
    if (isOpen) why.append(command);
    else command.remove();
    if (why.hasChildNodes()) line.after(below);
    else below.remove();
    return isOpen;
  };
  if (unfold(row.failed)) return;
  // The command of an accepted case is there for the asking.
  const button = Object.assign(make("button", row.verdict), { title: "Show the command that repeats it" });
  button.ariaExpanded = "false";
  button.onclick = () => {
    button.ariaExpanded = String(unfold(!command.isConnected));
  };
  line.cells[keys.indexOf("verdict")].replaceChildren(button);
}

function show() {
  const [wanted, run, verdict] = [search.value.trim().toLowerCase(), runChoice.value, verdictChoice.value];
  // A number is a seed: it would otherwise be found in half the seeds and reasons.
  const isSeed = /^-?\d+$/.test(wanted) && cases.some(([name]) => name === wanted);
  const holds = (/** @type {string} */ text) => text.toLowerCase().includes(wanted);
  const verdicts = texts.verdicts.filter((name) => holds(name) || holds(name.replace("_", " ")));
  const isFound = (/** @type {Row} */ row) =>
    isSeed ? row.case === wanted : verdicts.includes(row.verdict) || [row.case, row.reason, row.data].some(holds);
  const kept = rows.filter(
    (row) =>
      (!run || row.runIndex === Number(run)) &&
      (!verdict || row.verdict === verdict || (verdict === "failed" && row.failed)) &&
      (!wanted || isFound(row)),
  );
  const body = find("rows", HTMLTableSectionElement);
  body.replaceChildren();
  for (const row of kept.slice(0, limit)) append(body, row);
  find("count", HTMLElement).textContent = `${Math.min(limit, kept.length)} of ${kept.length} results shown.`;
  more.hidden = kept.length <= limit;
  history.replaceState({ filters: filters.map((filter) => filter.value), order, limit }, "");
}

/** Rows without a value go last. @param {Key} key @param {boolean} descending */
function sort(key, descending) {
  order = [key, descending];
  // Each different word is collated once.
  const words = WORDS.includes(key) ? [...new Set(rows.map((row) => String(row[key])))].sort(inOrder) : [];
  const places = new Map(words.map((word, place) => [word, place]));
  const weight = (/** @type {Row} */ row) => {
    const value = row[key];
    if (value === null) return Number.MAX_VALUE;
    return (descending ? -1 : 1) * (typeof value === "number" ? value : (places.get(value) ?? 0));
  };
  rows.sort((a, b) => weight(a) - weight(b));
  for (const [at, heading] of headings.entries()) {
    heading.ariaSort = keys[at] === key ? (descending ? "descending" : "ascending") : null;
  }
}

for (const [at, heading] of headings.entries()) {
  const key = keys[at];
  heading.className = classOf(key);
  heading.onclick = () => {
    sort(key, heading.ariaSort ? heading.ariaSort === "ascending" : !WORDS.includes(key));
    show();
  };
}
for (const [index, run] of texts.runs.entries()) runChoice.add(new Option(run, String(index)));
for (const verdict of texts.verdicts) verdictChoice.add(new Option(verdict));
for (const control of filters) {
  control.oninput = () => {
    limit = PAGE_ROWS;
    show();
  };
}
more.onclick = () => {
  limit *= 4;
  show();
};
/** @param {Row} row */
const lost = (row) => row.loss ?? (row.failed ? 100 : 0);
const turns = texts.turns.map(([isShort, age]) => age + (isShort ? texts.turns.length : 0));
rows.sort((a, b) => turns[a.runIndex] - turns[b.runIndex] || lost(b) - lost(a));

// After Back, a browser would fill the filters in again without telling the script. So they are
// marked autocomplete=off, and the view is kept with the page's entry in the history.
if (history.state) {
  for (const [at, filter] of filters.entries()) filter.value = history.state.filters[at];
  // The page may have been written anew, with other runs.
  for (const choice of [runChoice, verdictChoice]) choice.selectedIndex = Math.max(choice.selectedIndex, 0);
  if (keys.includes(history.state.order?.[0])) sort(history.state.order[0], history.state.order[1]);
  limit = history.state.limit;
}
show();
