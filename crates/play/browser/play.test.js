// `bivalent play`, end to end.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { bivalent, launch, PHONE, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const play = (t, words, options) => visit(t, browser, ["play", "--no-open", "--port", "0", ...words], options);
// The top left corner is safe: it attacks the two pawns, and nothing else.
const BOARD = "3\n....\n..P.\n.P..\n";
const CORNER = "3\nK...\n....\n....\n";
const small = (t, options) => play(t, ["board"], { files: { board: BOARD }, ...options });

test("the mouse places knights, and the checker's verdict follows", async (t) => {
  const { page, click, shows, colour, shoot } = await small(t);
  await shows({ score: 0, verdict: "Valid", safe: 1, facts: "3 × 4, 2 pawns" });
  assert.notDeepEqual(await colour(0, 0), await colour(1, 1), "a dot marks the safe cell");
  await click(0, 0);
  await shows({ score: 1, safe: 0, cell: "Row 1, column 1: a knight that attacks 2 pieces" });
  await click(0, 2);
  await shows({ score: "−1", verdict: "Invalid", knights: 2, broken: 1 });
  await shows({ reason: "The knight at row 1, column 3 attacks 1 piece, not 2." });
  await shoot("broken");
  await click(1, 2);
  await page.click("#undo");
  await shows({ score: 1, knights: 1 });
  await page.click("#redo");
  await shows({ knights: 2 });
  await page.click("#clear");
  await shows({ score: 0 });
});

test("the keyboard alone places knights and pawns, and undoes them", async (t) => {
  const { keys, shows, download, shoot } = await small(t);
  await keys("ArrowDown", "Space");
  await shows({ score: 1 });
  await keys("Shift+ArrowRight", "ArrowDown", "k", "ArrowDown", "p");
  await shows({ knights: 2, facts: "3 × 4, 3 pawns", cell: "Row 3, column 4: a pawn" });
  await keys("b");
  await shows({ cell: "Row 2, column 4: a broken knight that attacks 1 piece" });
  await keys("Control+z", "Control+z", "Control+z", "Control+Shift+z");
  await shows({ score: 1, facts: "3 × 4, 2 pawns" });
  assert.equal(String((await download("save-placement")).bytes), CORNER);
  await keys("?");
  await shoot("help");
});

test("a seed gives the contest's board, whose pawns can be edited", async (t) => {
  const { page, click, shows, download, shoot } = await play(t, []);
  await shoot("opening");
  await page.fill("#seed", "0");
  await page.click("#go");
  await shows({ notice: /^Seed 0 names no board/ });
  await shoot("notice");
  for (const seed of ["-9223372036854775807", "1"]) {
    await page.fill("#seed", seed);
    await Promise.all([page.waitForResponse(/generate/), page.press("#seed", "Enter")]);
    const board = bivalent("knights", "generate", "--seed", seed);
    await shows({ facts: new RegExp(` ${board.split("P").length - 1} pawns`) });
    const { name, bytes } = await download("save-board");
    assert.deepEqual([name, String(bytes)], [`seed-${seed}-board.txt`, board]);
  }
  await page.click("#tool-pawn");
  await click(0, 0);
  await shows({ facts: "5 × 10, 13 pawns" });
  assert.equal(await page.inputValue("#seed"), "");
});

test("a board is pasted or opened, and a bad one is explained as text", async (t) => {
  const { page, shows, drop, shoot } = await play(t, ["--seed", "1"]);
  await page.click("#open");
  await page.fill("#board-text", "...\n<b>.");
  await page.click("#load");
  await shows({ "opener-error": /^The board, line 2: column 1 holds '<'/ });
  await shoot("open");
  const buffer = Buffer.from(`\ufeff${BOARD.replaceAll("\n", "\r\n")}`);
  await page.setInputFiles("#board-file", { name: "board.txt", mimeType: "text/plain", buffer });
  await page.waitForFunction(() => document.querySelector("#board-text").value.includes("P"));
  await page.fill("#placement-text", CORNER);
  await page.click("#load");
  await shows({ score: 1, facts: "3 × 4, 2 pawns" });

  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add("...\n...\n...", "text/plain");
    document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await shows({ facts: "3 × 3, 0 pawns" });
  await drop({ "notepad.txt": [...Buffer.from("\ufeffKKK\r\nK.K\r\nKKK", "utf16le")] });
  await shows({ score: 8 });
  await drop({ "turned.txt": "P\u202e." });
  await shows({ notice: /^[ -~]+202e[ -~]+$/i });
  await drop({ "long.txt": ".".repeat(1_000_000) });
  await shows({ notice: /at most 900000 characters/ });
});

test("a solve is watched, stopped and improved, and the command agrees with its score", async (t) => {
  const { page, shows, number, download, keys, centre, shoot } = await play(t, ["--seed", "3"]);
  await page.fill("#seconds", "600");
  await page.click("#solve");
  await shows({ verdict: "Solving…", score: /^[1-9]\d{2,}$/, bound: /^bound \d+$/ });
  await shows({ "bound-meaning": /no valid placement has more than \d+ knights/ });
  assert.match(await page.getAttribute("#curve-score", "d"), /^M0 [\d.]+(H[\d.e-]+V[\d.]+)+$/);
  await shoot("solving");
  await keys("ArrowDown", "p");
  await shows({ notice: /^Stop the solver/ });
  const watched = await number("score");
  await page.click("#stop");
  await shows({ verdict: "Valid" });
  const stopped = await number("score");
  assert.ok(stopped >= watched);

  await page.fill("#seconds", "1");
  await page.click("#improve");
  await page.locator("#improve:enabled").waitFor();
  const improved = await number("score");
  assert.ok(improved >= stopped);
  await page.mouse.move(...(await centre(1, 50)));
  await shoot("solved");
  const [board, placement] = [await download("save-board"), await download("save-placement")];
  assert.equal(bivalent("knights", "check", board.path, placement.path), `Score = ${improved}\n`);

  await page.fill("#seconds", "0.01");
  await page.click("#solve");
  await page.locator("#solve:enabled").waitFor();
  assert.ok((await number("score")) >= improved, "a worse solve does not replace the best");
  await keys("Control+z", "Control+z", "Control+z");
  await shows({ score: 0 });
});

test("the command opens a seed's board with a placement", async (t) => {
  const files = { best: bivalent("knights", "record", "--seed", "1") };
  const { page, shows } = await play(t, ["--seed", "1", "best"], { files });
  await shows({ score: 15, facts: "5 × 10, 12 pawns" });
  assert.equal(await page.inputValue("#seed"), "1");
});

test("a placement that reaches the bound is called optimal", async (t) => {
  const { page, shows, shoot } = await play(t, ["board"], { files: { board: "...\n...\n..." }, colorScheme: "dark" });
  await page.click("#solve");
  await shows({ verdict: "Optimal", score: 8, bound: "bound 8" });
  await shoot("optimal");
});

test("closing or reloading a page frees its solve", async (t) => {
  const { page, shows } = await play(t, ["--seed", "3"]);
  // One more than may run at once.
  for (let solves = 0; solves < 5; solves++) {
    await page.fill("#seconds", "600");
    await page.click("#solve");
    await shows({ bound: /^bound/ });
    await page.reload();
    await shows({ verdict: "Valid" });
  }
});

test("the board zooms about the pointer, pans, and fits again", async (t) => {
  const { page, frame, centre, shows, shoot } = await play(t, ["--seed", "3"]);
  const fitted = await frame();
  const [x, y] = await centre(30, 70);
  await page.mouse.move(x, y);
  for (let step = 0; step < 4; step++) await page.mouse.wheel(0, -200).then(frame);
  await page.mouse.move(x + 1, y);
  await shows({ cell: /^Row 31, column 71:/ });
  // Four steps make a cell about five times as wide.
  const cell = (fitted.width / 100) * Math.exp(1.6);
  await page.mouse.move(x + 2 * cell, y);
  await shows({ cell: /^Row 31, column 73:/ });
  await page.mouse.down();
  await page.mouse.move(x - 5 * cell, y + 3 * cell, { steps: 5 });
  await page.mouse.up();
  await page.mouse.move(x, y);
  await shows({ cell: /^Row 28, column 78:/, knights: 0 });
  await shoot("zoomed");
  await page.click("#fit");
  await page.waitForFunction((width) => Math.abs(document.querySelector("#board").width - width) < 2, fitted.width);
  assert.deepEqual(await frame(), fitted);
});

test("the theme follows the system or its button, and so do the pictures", async (t) => {
  const { page, colour, download, shoot } = await small(t, { colorScheme: "dark" });
  assert.deepEqual(await colour(1, 1), [0x1d, 0x22, 0x2c]);
  assert.match(String((await download("save-svg")).bytes), /^<svg.*fill="#1d222c"/s);
  await page.click("#theme");
  await page.click("#show-plain");
  assert.deepEqual(await colour(1, 1), [0xfb, 0xf8, 0xf1]);
  const { name, bytes } = await download("save-png");
  assert.deepEqual([name, bytes.toString("latin1", 1, 4)], ["picture.png", "PNG"]);
  await page.setViewportSize({ width: 390, height: 760 });
  await shoot("narrow");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});

test("without its server the page says so, and shows no unchecked edit", async (t) => {
  const { click, shows, server, ended, download } = await small(t);
  server.kill();
  await ended;
  await click(0, 0);
  await shows({ notice: /^The server has stopped/, knights: 0 });
  assert.doesNotMatch(String((await download("save-placement")).bytes), /K/);
});

test("a board of one's own and its knights outlive a reload, and Back and Forward", async (t) => {
  const { page, url, click, shows, drop } = await play(t, ["--seed", "1"]);
  await drop({ "mine.txt": BOARD });
  await shows({ facts: "3 × 4, 2 pawns" });
  await click(0, 0);
  await shows({ score: 1 });
  await page.reload();
  await shows({ score: 1, facts: "3 × 4, 2 pawns" });
  await page.goto(new URL("icon.svg", url).href);
  await page.goBack();
  await shows({ score: 1, facts: "3 × 4, 2 pawns" });
  await page.goBack();
  await page.goForward();
  await shows({ score: 1, facts: "3 × 4, 2 pawns" });
  await page.click("#undo");
  await page.click("#undo");
  await shows({ facts: "5 × 10, 12 pawns" });
  assert.equal(await page.inputValue("#seed"), "1");
});

test("work stored in version 1 by a page of another board is one Undo away", async (t) => {
  const { page, shows } = await play(t, ["--seed", "1"]);
  const position = { board: BOARD, placement: CORNER, seed: null };
  const saved = JSON.stringify({ opened: "another", position, past: [], future: [] });
  await page.evaluate((saved) => sessionStorage.setItem("bivalent-page-1", saved), saved);
  await page.reload();
  await shows({ facts: "5 × 10, 12 pawns", notice: /Undo brings back/ });
  await page.click("#undo");
  await shows({ score: 1, facts: "3 × 4, 2 pawns" });
});

test("without its server Undo and Redo work, and a refused edit costs no history", async (t) => {
  const { page, click, shows, server, ended } = await small(t);
  await click(0, 0);
  await shows({ knights: 1 });
  server.kill();
  await ended;
  await page.click("#undo");
  await shows({ knights: 0 });
  await click(0, 1);
  await shows({ notice: /^The server has stopped/ });
  assert.ok(await page.isDisabled("#undo"));
  await page.click("#redo");
  await shows({ score: 1 });
});

test("a double click on Solve starts it, and one on Stop stops it", async (t) => {
  const { page, shows } = await play(t, ["--seed", "3"]);
  const requests = [];
  page.on("request", (request) => requests.push(...(request.url().match(/(solve|stop)(?=\?)/g) ?? [])));
  await page.fill("#seconds", "600");
  for (const [id, verdict] of Object.entries({ solve: "Solving…", stop: "Valid" })) {
    await page.hover(`#${id}`);
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await shows({ verdict, bound: /^bound/ });
    }
  }
  assert.deepEqual(requests, ["solve", "stop"]);
});

test("a placement with no knights comes back as a placement, and a blank board as a board", async (t) => {
  const { page, click, shows, download, drop } = await small(t);
  const { name, bytes } = await download("save-placement");
  for (const file of [name, "renamed.txt"]) {
    await click(0, 0);
    await shows({ knights: 1 });
    await drop({ [file]: String(bytes) });
    await shows({ knights: 0, facts: "3 × 4, 2 pawns" });
  }
  await drop({ "board.txt": String(bytes) });
  await shows({ facts: "3 × 4, 0 pawns" });
  await drop({ a: "..\n..", b: "P.\n.." });
  await shows({ facts: "2 × 2, 1 pawn" });
  await drop({ a: "PP", b: "P." });
  await shows({ notice: /at most one board/ });
  await page.fill("#rows", "7");
  await page.fill("#columns", "12");
  await page.click("#make-blank");
  await shows({ facts: "7 × 12, 0 pawns" });
});

test("on a phone messages are on screen, and the dialog fits and keeps its text", async (t) => {
  const { page, shows, keys, isOnScreen, shoot } = await small(t, { ...PHONE, colorScheme: "dark" });
  await page.fill("#seed", "0");
  await page.click("#go");
  await page.locator("#save-svg").scrollIntoViewIfNeeded();
  await shows({ notice: /^Seed 0/ });
  assert.ok(await isOnScreen("notice"));
  await shoot("phone-notice", false);
  await page.click("#open");
  await page.fill("#board-text", "x".repeat(200));
  await page.click("#load");
  await shows({ "opener-error": /^The board/ });
  for (const id of ["opener", "placement-pick", "opener-error", "load"]) assert.ok(await isOnScreen(id), id);
  await shoot("phone-dialog", false);
  await keys("Escape");
  await page.click("#open");
  assert.equal(await page.inputValue("#board-text"), "x".repeat(200));
});

test("on a large board the zoom and the focus follow the keyboard's cursor", async (t) => {
  const { page, keys, shows, frame, shoot } = await play(t, ["--seed", "3"]);
  // The cursor is all that is painted on the overlay.
  const paintedPixels = async () => {
    await frame();
    return page.locator("#overlay").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((byte, at) => at % 4 === 3 && byte > 0).length;
    });
  };
  await page.focus("#zoom-in");
  await keys("Tab");
  await shows({ cell: /^Row 1, column 1:/ });
  await keys(...Array(9).fill("Shift+ArrowRight"));
  const fitted = await paintedPixels();
  await keys(...Array(6).fill("+"));
  assert.ok((await paintedPixels()) > 3 * fitted);
  await keys("0", "k", "ArrowLeft", "k");
  await shows({ verdict: "Invalid" });
  await keys("b");
  assert.ok((await paintedPixels()) > 2 * fitted);
  await shoot("keyboard");
});

test("Enter twice on Solve starts it, and twice on Stop stops it", async (t) => {
  const { page, keys, shows } = await play(t, ["--seed", "3"]);
  const requests = [];
  page.on("request", (request) => requests.push(...(request.url().match(/(solve|stop)(?=\?)/g) ?? [])));
  await page.fill("#seconds", "600");
  await page.focus("#solve");
  for (const verdict of ["Solving…", "Valid"]) {
    await keys("Enter");
    await shows({ verdict, score: /^[1-9]/ });
    await keys("Enter", "Tab");
  }
  assert.deepEqual(requests, ["solve", "stop"]);
  await page.locator("#solve:focus").waitFor();
});

test("a server that does not answer is named, in an edit and in a solve, until it does", async (t) => {
  const { page, keys, shows, server, download, shoot } = await play(t, ["--seed", "3"]);
  async function suspended(action) {
    server.kill("SIGSTOP");
    try {
      await action();
      await page.locator("#silent").waitFor();
      await shoot("silent");
      await download("save-placement");
    } finally {
      server.kill("SIGCONT");
    }
    await page.locator("#silent").waitFor({ state: "hidden" });
  }
  await suspended(() => keys("ArrowDown", "ArrowRight", "k"));
  await shows({ knights: 1 });
  await page.fill("#seconds", "600");
  await page.click("#solve");
  await shows({ bound: /^bound/ });
  await suspended(() => {});
});

test("on a phone the first screen holds the board, and why a knight is broken", async (t) => {
  const { page, click, shows, isOnScreen, shoot } = await small(t, PHONE);
  await click(0, 2);
  await shows({ reason: /^The knight at row 1, column 3/ });
  await shoot("phone-broken", false);
  for (const height of [844, 664, 550]) {
    await page.setViewportSize({ width: 390, height });
    for (const id of ["stage", "score", "reason"]) assert.ok(await isOnScreen(id), `${id} at ${height}`);
  }
});

test("a finger inspects a cell without changing it, by a long press or with Inspect", async (t) => {
  const { page, centre, shows, shoot } = await small(t, { viewport: { width: 320, height: 600 }, hasTouch: true });
  const finger = await page.context().newCDPSession(page);
  const [x, y] = await centre(0, 0);
  const timestamp = Date.now() / 1000;
  await finger.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }], timestamp });
  await shows({ cell: "Row 1, column 1: safe to add" });
  await finger.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp: timestamp + 1 });
  await page.tap("#tool-inspect");
  await page.touchscreen.tap(...(await centre(0, 2)));
  await shows({ cell: "Row 1, column 3: not safe, a knight here would attack 1 piece" });
  await shoot("inspect", false);
  assert.ok(await page.isDisabled("#undo"));
  await page.tap("#tool-knight");
  await page.touchscreen.tap(x, y);
  await shows({ score: 1 });
});

test("a cell says what a knight there would break, and a narrow phone shows all of it", async (t) => {
  // The ring of knights is valid. Row 1, column 4 attacks one of them; row 2, column 4 attacks two.
  const files = { board: "....\n....\n....", ring: "KKK.\nK.K.\nKKK." };
  const options = { files, viewport: { width: 320, height: 600 } };
  const { page, centre, shows, frame, isOnScreen, shoot } = await play(t, ["board", "ring"], options);
  const before = await frame();
  for (const [row, harm] of ["attack 1 piece and break another", "break 2 others"].entries()) {
    await page.mouse.move(...(await centre(row, 3)));
    await shows({ cell: `Row ${row + 1}, column 4: not safe, a knight here would ${harm}` });
    assert.ok(await isOnScreen("cell"));
    assert.deepEqual(await frame(), before);
    await shoot(`would-break-${row}`, false);
  }
});
