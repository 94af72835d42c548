// The page of `bivalent report`, end to end.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, PHONE, shoot } from "./harness.js";
import { REASON, reportOf, runFile, writeReport } from "./reports.js";

const browser = await launch();
after(() => browser.close());

async function openReport(test, { files, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  test.after(() => context.close());
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack));
  test.after(() => assert.deepEqual(errors, []));
  await page.goto(files ? reportOf(test, files) : writeReport(test));
  const column = (number) => page.locator(`#rows tr:not(.why) td:nth-child(${number})`).allTextContents();
  return { page, column };
}

test("the cases sort and filter, and a failure has its reason and its command", async (t) => {
  const { page, column } = await openReport(t);
  await shoot(page, "report");
  // The newest run leads, on the seed with the fewest knights: 1 - (72 / 79)².
  assert.equal((await column(4))[0], "16.94%");
  assert.deepEqual([...new Set((await column(2)).slice(0, 20))], ["…v8…of-80"]);
  await page.click("[data-key=loss] button");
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

  // An accepted case shows its command on request.
  for (const shown of [["bivalent judge knights --seeds 7 --keep failure -- ./v3"], []]) {
    await page.click("td.verdict button");
    assert.deepEqual(await page.locator(".why code").allTextContents(), shown);
    if (shown.length) await shoot(page, "report-accepted-command");
  }
});

test("eight runs have eight colours, and the page fits a phone", async (t) => {
  const { page } = await openReport(t, { ...PHONE, colorScheme: "dark" });
  const colours = await page
    .locator(".legend .mark")
    .evaluateAll((marks) => marks.map((m) => getComputedStyle(m).color));
  assert.equal(new Set(colours).size, 8);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await page.selectOption("#verdict", "failed");
  const { x, width } = await page.locator(".why code").first().boundingBox();
  assert.ok(x >= 0 && x + width <= 390);
  await shoot(page, "report-phone");
});

/** The cells that reach past the screen, and the numbers and counts that are broken over lines. */
function cutTexts() {
  const isPast = (cell) => cell.getBoundingClientRect().right > innerWidth;
  const isBroken = (item) => {
    const range = document.createRange();
    range.selectNodeContents(item);
    return range.getClientRects().length > 1;
  };
  const all = (selector) => [...document.querySelectorAll(`details[open] :is(${selector})`)];
  return [...all("td, th, img").filter(isPast), ...all("td.number, span.item").filter(isBroken)].map(
    (cell) => cell.textContent,
  );
}

test("at any width, no number is cut and no count is parted from its verdict", async (t) => {
  const verdicts = ["accepted", "wrong_answer", "bad_format", "bad_format", "memory_limit", "time_limit"];
  const run = runFile(
    {},
    verdicts.map((verdict) => ({ verdict, score: 123456 })),
  );
  const { page } = await openReport(t, { files: { "the-first-try": run, "the-second-try": run } });
  assert.equal(await page.locator(".stacked").count(), 0);
  for (const width of [768, 390, 320]) {
    await page.setViewportSize({ width, height: 700 });
    await page.waitForFunction(() =>
      [...document.querySelectorAll(".table")].every((frame) => frame.scrollWidth <= frame.clientWidth),
    );
    assert.deepEqual(await page.evaluate(cutTexts), [], `${width}`);
  }
  await page.click("[data-key=verdict] button");
  assert.deepEqual(await page.evaluate(cutTexts), []);
  await shoot(page, "report-narrow");
});

const custom = (results, setup) => runFile({ problem: "custom", ...setup }, results);
const scored = (...scores) => custom(scores.map((score) => ({ score })));
const FAILED = { verdict: "time_limit", score: -1, reason: "not done within 2 s" };

test("a case shows its data and a readable score, and Find knows verdicts and data", async (t) => {
  const results = [
    { score: 11741416.577567149, data: { n: 40, mode: "<b>" } },
    { ...FAILED, data: { n: 7 } },
    { score: 1 / 3 },
  ];
  const { page, column } = await openReport(t, { files: { old: scored(2e7, 1, 1), new: custom(results) } });
  await page.selectOption("#run", "1");
  assert.deepEqual(await column(5), ["-", "0.3333333", "11,741,417"]);
  assert.deepEqual(await page.locator(".why small").allTextContents(), ["n = 7", "mode = <b>, n = 40"]);
  assert.deepEqual(await page.locator(".why samp").allTextContents(), [FAILED.reason]);
  await shoot(page, "report-data");
  for (const [wanted, found] of Object.entries({
    time_limit: ["2"],
    "Time Limit": ["2"],
    accepted: ["3", "1"],
    "n = 40": ["1"],
  })) {
    await page.fill("#find", wanted);
    assert.deepEqual(await column(1), found, wanted);
  }
});

test("a run alone has no loss, no best and no plot of shares", async (t) => {
  const { page, column } = await openReport(t, { files: { only: scored(5, 7) } });
  assert.deepEqual(await page.locator("#cases th button").allTextContents(), [
    "case",
    "run",
    "verdict",
    "score",
    "seconds",
    "size",
  ]);
  assert.deepEqual(await column(4), ["5", "7"]);
  assert.deepEqual(await page.locator("figcaption").allTextContents(), ["Seconds"]);
  assert.doesNotMatch(await page.innerText("body"), /1,000,000/);
});

test("after Back, the filters and the order are what they look", async (t) => {
  const { page, column } = await openReport(t);
  await page.selectOption("#verdict", "failed");
  await page.selectOption("#run", "1");
  await page.fill("#find", "exit");
  await page.click("[data-key=case] button");
  await page.goto("about:blank");
  await page.goBack();
  assert.deepEqual(await Promise.all(["#find", "#run", "#verdict"].map((id) => page.inputValue(id))), [
    "exit",
    "1",
    "failed",
  ]);
  assert.deepEqual(await column(1), ["7", "17"]);
  assert.equal(await page.getAttribute("[data-key=case]", "aria-sort"), "ascending");
});

test("on a phone, a case shows all its fields and a trees grid keeps its rows", async (t) => {
  const grid = ["^", ".", "#"].map((cell) => cell.repeat(60));
  const wrong = { verdict: "wrong_answer", reason: "case 1: the tree in row 1, column 1 has one friend", grid };
  const trees = (...ends) =>
    runFile(
      { problem: "trees" },
      ends.map((end, at) => ({ case: `rocks-${at}`, size: 1e6, ...end })),
    );
  const files = { "first-attempt": trees(wrong, wrong), second: trees({}, {}), third: trees(wrong, {}) };
  const { page } = await openReport(t, { files, ...PHONE });
  await shoot(page, "report-trees-phone");
  assert.match(await page.textContent(".lead"), /^second leads third by 1 file,/);
  assert.equal(await page.locator("td.verdict").first().getAttribute("data-label"), "verdict");
  assert.deepEqual(await page.evaluate(cutTexts), []);
  const shape = (pre) => [
    Math.round(pre.clientHeight / parseFloat(getComputedStyle(pre).lineHeight)),
    pre.scrollWidth - pre.clientWidth,
  ];
  assert.deepEqual(await page.locator(".why pre").first().evaluate(shape), [3, 0]);
});

test("a sweep is a grid whose best cell has the most colour", async (t) => {
  const points = [1, 2, 4].flatMap((heat) =>
    [0.5, 1].map((cooling) => ({ program: `T=${heat} C=${cooling}`, score: heat + cooling })),
  );
  const setup = { each: points.map(({ program }) => program), each_is_value: true, cases: 1 };
  setup.command = ["env", "-S", "{}", "./a.out"];
  const files = {
    sweep: custom(
      points.map((point) => ({ ...point, case: 1 })),
      setup,
    ),
  };
  const { page } = await openReport(t, { files });
  await shoot(page, "report-sweep");
  assert.equal(await page.locator(".legend code").first().textContent(), "env -S 'T=1 C=0.5' ./a.out");
  const cells = page.locator("details:has(h2:text('Score by T and C')) td.number");
  assert.deepEqual(await cells.allInnerTexts(), ["300,000", "400,000", "500,000", "600,000", "900,000", "*1,000,000"]);
  const alpha = (cell) => Number(getComputedStyle(cell).backgroundColor.match(/([\d.]+)\)/)[1]);
  const [worst, best] = [await cells.first().evaluate(alpha), await cells.last().evaluate(alpha)];
  assert.ok(worst === 0 && best > 0.3, `${worst} ${best}`);
});
