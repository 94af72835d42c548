// The page of `bivalent tester`, end to end.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

// On seed 1, this one knight attacks two pawns.
const files = { answer: `5\n.....K....\n${"..........\n".repeat(4)}` };
const tester = (t, words) => visit(t, browser, ["tester", "-noopen", ...words], { files });

test("-manual waits for Ready, and scores the solver's knights with the user's", async (t) => {
  const words = ["-novis", "-manual", "-exec", "cat answer", "-save", "-size", "64"];
  const { page, keys, shows, frame, ended, folder, shoot } = await tester(t, words);
  await shows({ score: 1 });
  assert.equal((await frame()).width, 640);
  await keys("n", "p", "k");
  await shows({ score: 2, facts: "5 × 10, 12 pawns" });
  assert.equal(await page.isVisible("#seed"), false);
  await shoot("manual");
  await page.click("#ready");
  const { status, stdout } = await ended;
  assert.deepEqual([status, stdout], [0, "Manual play on\nScore = 2.0\n"]);
  assert.equal(readFileSync(join(folder, "1.png")).readUInt32BE(16), 640);
  await shows({ ready: "Sent to the tester" });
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
