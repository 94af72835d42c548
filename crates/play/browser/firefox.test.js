// The main job of each page, in Firefox.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchFirefox, UNEMULATED, visit } from "./harness.js";
import { openReport } from "./reports.js";

const browser = await launchFirefox();
after(() => browser.close());

test("knights are placed, kept through a reload, and solved", async (t) => {
  const files = { board: "...\n...\n..." };
  const { page, click, shows, shoot } = await visit(t, browser, ["play", "--no-open", "board"], {
    files,
    ...UNEMULATED,
  });
  await click(0, 0);
  await shows({ verdict: "Invalid", knights: 1 });
  await page.reload();
  await shows({ knights: 1 });
  await page.click("#solve");
  await shows({ verdict: "Optimal", score: 8 });
  await shoot("firefox-play");
});

test("the tester's page shows a missing answer as invalid, and then that it is stale", async (t) => {
  const { page, shows, server } = await visit(t, browser, ["tester", "-noopen", "-exec", "true"], UNEMULATED);
  await shows({ verdict: "Invalid", "submission-result": /printed nothing/ });
  assert.equal(await page.isVisible("#stale"), false);
  server.kill();
  await page.locator("#stale").waitFor();
});

test("the report's cases sort and filter", async (t) => {
  const { page, column } = await openReport(t, browser, UNEMULATED);
  await page.selectOption("#verdict", "crashed");
  await page.click("[data-key=seconds] button");
  assert.deepEqual(await column(1), ["17", "7"]);
});
