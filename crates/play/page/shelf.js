// The browser's lasting storage, which has room for about 5 MB.

/** The numbers are the versions of the keys. A digest of what the server opened follows this one. */
export const WORK = "bivalent-page-1";
/** The board's text follows this one. */
export const BEST = "bivalent-best-1";

/** @param {Storage} storage @param {string} key */
export const read = (storage, key) => JSON.parse(storage.getItem(key) ?? "null");

/**
 * Where there is no room, the oldest work on other openings gives way, and after all of that the
 * oldest best placements.
 * @param {string} key @param {string} text @param {string} [spared]
 */
export function store(key, text, spared) {
  try {
    localStorage.setItem(key, text);
  } catch (full) {
    const others = Object.keys(localStorage).filter((other) => other !== key && other !== spared);
    const [oldest] = [WORK, BEST].flatMap((kind) => byAge(others.filter((other) => other.startsWith(`${kind}:`))));
    if (!oldest) throw full;
    localStorage.removeItem(oldest);
    store(key, text, spared);
  }
}

/** @param {string[]} keys */
function byAge(keys) {
  const dated = keys.map((key) => ({ key, time: read(localStorage, key)?.time ?? 0 }));
  return dated.sort((a, b) => a.time - b.time).map(({ key }) => key);
}
