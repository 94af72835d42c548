// `bivalent play` loses no work: to a solve, a reload, a failed request or a new start.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { bivalent, launch, PHONE, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const play = (t, words, options) => visit(t, browser, ["play", "--no-open", "--port", "0", ...words], options);

/** A page of seed 1 with one valid knight, placed by hand. */
async function begun(t, options) {
  const tab = await play(t, ["--seed", "1"], options);
  await tab.click(0, 5);
  await tab.shows({ score: 1 });
  return tab;
}

test("a solve never takes a better placement from the board, its download or a reload", async (t) => {
  const best = bivalent("knights", "record", "--seed", "3");
  const score = best.split("K").length - 1;
  const { page, shows, download, shoot } = await play(t, ["--seed", "3", "best"], { files: { best } });
  await page.fill("#seconds", "600");
  await page.click("#solve");
  await shows({ reason: new RegExp(`^The solver has [1-9]\\d* so far: these ${score} stay`), score });
  await shoot("behind");
  assert.equal(String((await download("save-placement")).bytes), best);
  await page.reload();
  await shows({ verdict: "Valid", score });
  assert.ok(await page.isDisabled("#undo"));
});

test("broken work that a solve replaces is one Undo away, even after a reload during it", async (t) => {
  const { page, keys, shows } = await play(t, ["--seed", "3"]);
  await page.fill("#seconds", "600");
  await page.focus("#overlay");
  await keys("ArrowRight", "k");
  await shows({ verdict: "Invalid", knights: 1 });
  await page.click("#solve");
  await shows({ score: /^[1-9]\d{2,}$/ });
  await page.reload();
  await shows({ verdict: "Valid", score: /^[1-9]\d{2,}$/ });
  await page.click("#undo");
  await shows({ verdict: "Invalid", knights: 1 });
});

for (const [request, options] of [
  ["opening", { ...PHONE, colorScheme: "dark" }],
  ["check", {}],
]) {
  test(`work and history outlive reloads whose request for ${request} fails`, async (t) => {
    const { page, shows, isOnScreen, shoot } = await begun(t, options);
    await page.route(`**/api/${request}?*`, (route) => route.abort());
    for (let reloads = 0; reloads < 2; reloads++) {
      await page.reload();
      await page.locator("#silent").waitFor();
    }
    assert.ok(await isOnScreen("silent"));
    await shoot(`no-${request}`, false);
    await page.unrouteAll();
    await shows({ score: 1 });
    assert.equal(await page.isVisible("#silent"), false);
    await page.click("#undo");
    await shows({ score: 0 });
  });
}

test("an edit whose request a reload cuts off is kept", async (t) => {
  const { page, click, shows } = await begun(t);
  await page.route("**/api/check?*", (route) => route.abort());
  await click(0, 0);
  await shows({ notice: /^The server has stopped/, knights: 1 });
  await page.unrouteAll();
  await page.reload();
  await shows({ knights: 2 });
});

test("a new start on the same port brings back the work on the same opening", async (t) => {
  const start = (seed) => ["play", "--no-open", "--port", "0", "--seed", seed];
  const first = await visit(t, browser, start("1"));
  const restart = (seed) => first.restart(start(seed)).then(first.newTab);
  await first.page.click("#solve");
  await first.shows({ verdict: "Optimal" });
  const other = await restart("6");
  await other.keys("n", "k");
  await other.shows({ knights: 1 });
  const { page, shows, shoot } = await restart("1");
  await shows({ verdict: "Optimal", score: 15, notice: /^Your earlier work is back/ });
  await shoot("back");
  await page.click("#undo");
  await shows({ score: 0 });
});

test("reloading an old tab leaves the newer work of another for the next", async (t) => {
  const old = await begun(t);
  const newer = await old.newTab();
  await newer.click(0, 0);
  await newer.shows({ knights: 2 });
  await old.page.reload();
  await old.shows({ knights: 1 });
  await (await old.newTab()).shows({ knights: 2 });
});

test("where the browser is full, the oldest work on other openings gives way", async (t) => {
  const { page, shows, click, newTab } = await play(t, ["--seed", "1"]);
  await page.evaluate(() => {
    for (const time of [2, 1, 3]) {
      localStorage.setItem(`bivalent-page-1:${time}`, JSON.stringify({ time, opened: ".".repeat(5000) }));
    }
    for (let length = 1 << 24, filler = ""; length > 0; length >>= 1) {
      try {
        localStorage.setItem("filler", filler + "x".repeat(length));
        filler += "x".repeat(length);
      } catch {}
    }
  });
  await click(0, 5);
  await shows({ score: 1 });
  const left = await page.evaluate(() => [1, 2, 3].filter((time) => `bivalent-page-1:${time}` in localStorage));
  assert.deepEqual(left, [2, 3]);
  await (await newTab()).shows({ score: 1 });
});

test("a bound outlives a reload and another board, and so do the theme and the switches", async (t) => {
  const { page, shows, drop, colour } = await play(t, ["board"], { files: { board: "...\n...\n..." } });
  await page.click("#solve");
  await shows({ verdict: "Optimal" });
  await drop({ other: "P..\n...\n..." });
  await page.click("#solve:enabled");
  await shows({ verdict: "Optimal", score: 7 });
  await page.click("#theme");
  await page.click("#show-lines");
  await page.reload();
  await shows({ verdict: "Optimal", bound: "bound 7" });
  assert.deepEqual(await colour(1, 1), [0x1d, 0x22, 0x2c]);
  assert.equal(await page.getAttribute("#show-lines", "aria-pressed"), "false");
  await page.click("#undo");
  await page.click("#undo");
  await shows({ verdict: "Optimal", bound: "bound 8" });
});

test("a look stored in version 1 is shown", async (t) => {
  const { page, shows } = await play(t, []);
  await page.evaluate(() => localStorage.setItem("bivalent-look-1", '{"dark":true,"show-plain":true}'));
  await page.reload();
  await shows({ score: 0 });
  assert.equal(await page.getAttribute("html", "data-theme"), "dark");
  assert.equal(await page.getAttribute("#show-plain", "aria-pressed"), "true");
});

test("an edit that the page refused is not there after a restart, in its tab or a new one", async (t) => {
  const { page, shows, server, ended, restart, newTab } = await play(t, ["--seed", "1"]);
  await page.click("#solve");
  await shows({ verdict: "Optimal" });
  server.kill();
  await ended;
  await page.click("#clear");
  await shows({ notice: /^The server has stopped/, score: 15 });
  const url = await restart();
  await page.click("#clear");
  await shows({ notice: /open the one that its command printed/, score: 15 });
  await (await newTab()).shows({ score: 15 });
  await page.goto(url);
  await shows({ score: 15 });
});

test("work that was undone to see the opening comes back, and no click there discards it", async (t) => {
  const { newTab, ...first } = await begun(t);
  await first.click(0, 0);
  await first.shows({ knights: 2 });
  let tab = first;
  for (let visits = 0; visits < 3; visits++) {
    await tab.page.close();
    tab = await newTab();
    await tab.shows({ knights: 2, notice: /^Your earlier work is back: Undo/ });
    await tab.page.click("#undo");
    await tab.shows({ knights: 0 });
  }
  await tab.click(4, 9);
  await tab.shows({ knights: 1 });
  await tab.keys("Control+z", "Control+z");
  await tab.shows({ knights: 2 });
});

test("on 100 x 100 Undo reaches back through every edit after a reload", async (t) => {
  const best = bivalent("knights", "record", "--seed", "3");
  const { page, keys, shows, drop, download } = await play(t, ["--seed", "3"]);
  await drop({ best });
  await shows({ score: best.split("K").length - 1 });
  await keys(...Array(20).fill(["ArrowRight", "p", "ArrowDown", "p"]).flat());
  await page.reload();
  await page.locator("#undo:enabled").waitFor();
  await keys(...Array(40).fill("Control+z"));
  await shows({ verdict: "Valid", facts: "100 × 100, 754 pawns" });
  assert.ok(String((await download("save-placement")).bytes) === best);
});

test("a board's best is within reach when no history holds it, from another opening too", async (t) => {
  const { page, shows, click, restart, newTab, shoot } = await play(t, ["--seed", "1"]);
  await page.click("#solve");
  await shows({ verdict: "Optimal" });
  assert.equal(await page.isVisible("#best"), false);
  await page.click("#undo");
  await click(0, 5);
  await shows({ score: 1, best: "Back to 15" });
  await shoot("best");
  await restart(["play", "--no-open", "--seed", "6"]);
  const other = await newTab();
  await other.page.fill("#seed", "1");
  await other.page.click("#go");
  await other.page.click("#best");
  await other.shows({ score: 15 });
});

test("the board that is shown keeps its knights when it is loaded again", async (t) => {
  const board = "...\n...\n...";
  const { page, shows, click, drop } = await play(t, ["board"], { files: { board } });
  await click(0, 0);
  await shows({ knights: 1 });
  for (const id of ["rows", "columns"]) await page.fill(`#${id}`, "3");
  for (const load of [() => drop({ "mine.txt": board }), () => page.click("#make-blank")]) {
    await page.locator("#notice").evaluate((notice) => notice.replaceChildren());
    await load();
    await shows({ notice: /its knights stay/, knights: 1 });
  }
  await drop({ "placement.txt": board });
  await shows({ notice: /no knights: Undo/, knights: 0 });
});

for (const [version, past] of [
  [undefined, [{ board: "1\n...\n", placement: "1\nK..\n", seed: null }]],
  [2, [{ board: [6, 0, ""], placement: [3, 2, "."], seed: null }]],
]) {
  test(`a history stored in version ${version ?? 1} opens`, async (t) => {
    const { page, shows } = await play(t, ["board"], { files: { board: "..." } });
    const position = { board: "1\n...\n", placement: "1\nKK.\n", seed: null };
    const saved = JSON.stringify({ version, opened: "1\n...\n1\n...\n", position, past, future: [] });
    await page.evaluate((saved) => sessionStorage.setItem("bivalent-page-1", saved), saved);
    await page.reload();
    await shows({ knights: 2 });
    await page.click("#undo");
    await shows({ knights: 1 });
  });
}
