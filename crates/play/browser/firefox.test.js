// The main job of each page, in Debian's Firefox, which FIREFOX names. Playwright cannot drive that build.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { PATIENCE_MS, serve } from "./harness.js";
import { writeReport } from "./reports.js";

const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
  defaultViewport: { width: 1280, height: 800 },
  timeout: PATIENCE_MS,
  // It looks up no name, so it reaches nothing but our server.
  extraPrefsFirefox: {
    "network.dns.disabled": true,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
  },
});
after(() => browser.close());
const page = await browser.newPage();
page.setDefaultTimeout(PATIENCE_MS);

const shows = (id, text) =>
  page.waitForFunction((id, text) => document.getElementById(id).textContent.includes(text), {}, id, text);
const shoot = (name) => process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });

test("knights are placed, kept through a reload, and solved", async (t) => {
  const { url } = await serve(t, ["play", "--no-open", "--port", "0", "board"], { board: "...\n...\n..." });
  await page.goto(url);
  await shows("verdict", "Valid");
  await page.click("#overlay");
  await shows("reason", "row 2, column 2");
  // The second reload cuts off the first one's request.
  const { identifier } = await page.evaluateOnNewDocument(() => {
    const send = fetch;
    window.fetch = (address, request) => {
      const answer = send(address, request);
      if (address.startsWith("api/check") && !sessionStorage.reloaded) {
        sessionStorage.reloaded = true;
        location.reload();
      }
      return answer;
    };
  });
  await page.evaluate(() => setTimeout(() => location.reload()));
  await page.waitForFunction(() => sessionStorage.reloaded && document.getElementById("reason")?.textContent);
  await page.removeScriptToEvaluateOnNewDocument(identifier);
  await shows("reason", "row 2, column 2");
  await page.click("#solve");
  await shows("verdict", "Optimal");
  assert.equal(await page.$eval("#score", (score) => score.textContent), "8");
  await shoot("firefox-play");
});

test("the tester's page shows a missing answer as invalid, and then that it is stale", async (t) => {
  const { url, server } = await serve(t, ["tester", "-noopen", "-exec", "true"]);
  await page.goto(url);
  await shows("verdict", "Invalid");
  await shows("submission-result", "printed nothing");
  assert.ok(await page.$("#stale[hidden]"));
  server.kill();
  await page.waitForSelector("#stale", { visible: true });
  await shoot("firefox-tester");
});

test("the report's cases sort and filter", async (t) => {
  await page.goto(writeReport(t));
  await shoot("firefox-report");
  await page.select("#verdict", "crashed");
  await page.click("[data-key=case] button");
  assert.deepEqual(await page.$$eval("td.case", (cells) => cells.map((cell) => cell.textContent)), ["7", "17"]);
});
