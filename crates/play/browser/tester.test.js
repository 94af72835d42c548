// The page of `bivalent tester`, end to end.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { bivalent, launch, PHONE, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

// On seed 1, this one knight attacks two pawns.
const withRow = (row) => `5\n${row}\n${"..........\n".repeat(4)}`;
const files = {
  answer: withRow(".....K...."),
  pawn: withRow("........K."),
  wide: withRow(".....K.... "),
  stray: withRow("..<b>....."),
  broken: withRow("K....K...."),
  both: withRow("K.......K."),
  brokenAndWide: withRow("K.........."),
  crash: "echo oops >&2; exit 7",
};
const tester = (t, words, options) => visit(t, browser, ["tester", "-noopen", ...words], { files, ...options });

test("-manual waits for Ready, and scores the solver's knights with the user's", async (t) => {
  const words = ["-novis", "-manual", "-exec", "cat answer", "-save", "-size", "64"];
  const { page, keys, shows, frame, ended, folder, shoot } = await tester(t, words);
  await shows({ score: 1 });
  assert.equal((await frame()).width, 640);
  await keys("n", "p", "k");
  await shows({ score: 2, facts: "5 × 10, 12 pawns" });
  assert.equal(await page.isVisible("#seed"), false);
  await shoot("manual");
  await page.reload();
  await shows({ score: 2, "submission-name": "Seed 1, cat answer" });
  let sent = 0;
  page.on("request", (request) => request.url().includes("ready") && sent++);
  await page.dblclick("#ready");
  const { status, stdout } = await ended;
  assert.deepEqual([status, stdout], [0, "Manual play on\nScore = 2.0\n"]);
  assert.equal(readFileSync(join(folder, "1.png")).readUInt32BE(16), 640);
  await shows({ ready: "Sent to the tester" });
  assert.deepEqual([sent, await page.isVisible("#notice"), await page.isVisible("#stale")], [1, false, false]);
  await shoot("sent");
});

test("without -exec play is manual, and a broken knight scores -1", async (t) => {
  const { page, click, shows, ended } = await tester(t, []);
  await click(0, 0);
  await shows({ score: "−1" });
  await page.click("#ready");
  assert.equal((await ended).stdout, "Manual play on\nNot all knights attack exactly 2 pieces.\nScore = -1.0\n");
});

test("without -novis the answer is shown until its page is closed", async (t) => {
  const { page, shows, ended, shoot } = await tester(t, ["-exec", "cat answer", "-plain"]);
  await Promise.all([page.waitForResponse(/presence/), page.reload()]);
  await shows({ score: 1 });
  assert.equal(await page.getAttribute("#show-plain", "aria-pressed"), "true");
  assert.equal(await page.isVisible("#ready"), false);
  await shoot("look");
  await page.close();
  const { status, stdout } = await ended;
  assert.deepEqual([status, stdout], [0, "Score = 1.0\n"]);
});

for (const [solver, result, marked, options] of [
  ["cat pawn", /already contains a pawn\. Marked: row 1, column 9\.$/, [8], {}],
  ["cat wide", /had length 11\. Marked: row 1\.$/, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], { colorScheme: "dark" }],
  ["cat stray", /contained character '<'\. Marked: row 1, column 3\.$/, [2], PHONE],
  ["sh crash", /The solver crashed: exit status 7: oops\.$/, [], { ...PHONE, colorScheme: "dark" }],
]) {
  test(`the answer of ${solver} is invalid, with its reason and its place`, async (t) => {
    const { page, shows, frame, shoot } = await tester(t, ["-exec", solver], options);
    await shows({ verdict: "Invalid", score: "−1", "submission-name": `Seed 1, ${solver}` });
    await shows({ "submission-result": result });
    // The columns of the first row whose upper edge is framed.
    const framed = await page.locator("#overlay").evaluate(
      (canvas, board) => {
        const { x, y } = canvas.getBoundingClientRect();
        const pixel = (column) => [board.x - x + ((column + 0.5) * board.width) / 10, board.y - y, 1, 1];
        return [...Array(10).keys()].filter((column) => canvas.getContext("2d").getImageData(...pixel(column)).data[3]);
      },
      await frame(),
    );
    assert.deepEqual(framed, marked);
    await shoot(solver.replace(" ", "-"));
  });
}

for (const answer of ["both", "brokenAndWide"]) {
  test(`of the faults of ${answer}, the page names the one that the terminal does`, async (t) => {
    const { page, shows, ended, shoot } = await tester(t, ["-exec", `cat ${answer}`]);
    await shows({ verdict: "Invalid" });
    const reason = await page.textContent("#reason");
    await shoot(answer);
    await page.close();
    assert.equal((await ended).stdout, `${reason}\nScore = -1.0\n`);
  });
}

test("the banner follows the answer as it is mended, and as that is undone", async (t) => {
  const { page, click, shows, shoot } = await tester(t, ["-manual", "-exec", "cat broken"], PHONE);
  const state = () => page.getAttribute("#submission", "data-state");
  await shows({ reason: /^The knight at row 1, column 1 /, "submission-result": /answer is invalid/ });
  await shoot("unmended", false);
  await click(0, 0);
  await shows({ "submission-result": /is valid, and scores 1\. The solver's own scored −1\.$/ });
  assert.equal(await state(), "valid");
  await shoot("mended", false);
  await page.click("#undo");
  await shows({ "submission-result": /^The solver's answer is invalid/ });
  assert.equal(await state(), "broken");
});

test("the same knights in a mended text are valid", async (t) => {
  const { shows, drop } = await tester(t, ["-exec", "cat wide"]);
  await shows({ verdict: "Invalid" });
  await drop({ answer: files.answer });
  await shows({ verdict: "Valid", "submission-result": /is valid, and scores 1/ });
});

test("a right-to-left override in the solver's name or answer is shown as its code", async (t) => {
  const { page, shows } = await tester(t, ["-exec", "echo a\u202eb"]);
  await shows({ "submission-name": /echo a\\u\{202e\}b$/, "submission-result": /first line is "a\\u\{202e\}b"/ });
  assert.doesNotMatch(await page.content(), /\u202e/);
});

test("a tab from an earlier run says that it is stale, and cannot answer for the next", async (t) => {
  const { page, restart, click, shows, server, ended, shoot } = await tester(t, []);
  await click(0, 5);
  await shows({ score: 1 });
  assert.equal(await page.isVisible("#stale"), false);
  server.kill();
  await ended;
  await page.locator("#stale").waitFor();
  const url = await restart();
  await page.click("#ready");
  await shows({ notice: /has ended/, ready: "Ready" });
  await shoot("stale");
  assert.equal((await page.reload()).status(), 403);
  await page.goto(url);
  await shows({ score: 0 });
  assert.equal(await page.isVisible("#stale"), false);
});

test("knights outlast their tab and a second drop of the board, while the tester waits", async (t) => {
  const first = await tester(t, []);
  await first.click(0, 5);
  await first.shows({ score: 1 });
  await first.page.close();
  const { page, shows, drop } = await first.newTab();
  await shows({ score: 1, notice: "Your earlier work is back." });
  await drop({ "in.txt": bivalent("knights", "generate", "--seed", "1") });
  await shows({ score: 1, notice: /its knights stay/ });
  await page.click("#ready");
  assert.equal((await first.ended).stdout, "Manual play on\nScore = 1.0\n");
});
