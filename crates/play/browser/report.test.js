// The page of `bivalent report`, end to end.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, PHONE, shoot } from "./harness.js";
import { REASON, writeReport } from "./reports.js";

const browser = await launch();
after(() => browser.close());

async function openReport(test, options) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  test.after(() => context.close());
  const page = await context.newPage();
  await page.goto(writeReport(test));
  const column = (number) => page.locator(`#rows tr:not(.why) td:nth-child(${number})`).allTextContents();
  return { page, column };
}

test("the cases sort and filter, and a failure has its reason and its command", async (t) => {
  const { page, column } = await openReport(t);
  await shoot(page, "report");
  // The two crashes, then the weakest run on the seed with the fewest knights: 1 - (72 / 79)².
  assert.deepEqual((await column(4)).slice(0, 3), ["100.00%", "100.00%", "16.94%"]);
  assert.equal(await page.textContent("#count"), "25 of 160 results shown.");
  const unexplained = await page.locator("th:has(small:empty)").allTextContents();
  assert.deepEqual([...new Set(unexplained)], ["run", "density", "size"]);
  await page.click("#more");
  assert.equal((await column(1)).length, 100);

  await page.selectOption("#verdict", "failed");
  await page.click("[data-key=case] button");
  assert.deepEqual(await column(1), ["7", "17"]);
  assert.deepEqual(await page.locator(".why samp").allTextContents(), [REASON, REASON]);
  const commands = [7, 17].map((seed) => `bivalent judge knights --seeds ${seed} --keep failure -- ./v2`);
  assert.deepEqual(await page.locator(".why code").allTextContents(), commands);
  await page.click("[data-key=case] button");
  assert.deepEqual(await column(1), ["17", "7"]);

  await page.selectOption("#verdict", "");
  await page.fill("#find", "ONERROR");
  assert.deepEqual(await column(1), ["17", "7"]);
  await page.fill("#find", "7");
  await page.press("[data-key=score] button", "Enter");
  assert.deepEqual(await column(5), ["92", "90", "89", "88", "87", "86", "85", "-"]);
  await page.selectOption("#run", "2");
  assert.deepEqual(await column(5), ["90"]);
});

test("eight runs have eight colours, and the page fits a phone", async (t) => {
  const { page } = await openReport(t, { ...PHONE, colorScheme: "dark" });
  const colours = await page
    .locator(".legend .mark")
    .evaluateAll((marks) => marks.map((m) => getComputedStyle(m).color));
  assert.equal(new Set(colours).size, 8);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  const { x, width } = await page.locator(".why code").first().boundingBox();
  assert.ok(x >= 0 && x + width <= 390);
  await shoot(page, "report-phone");
});
