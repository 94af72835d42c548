// Starts the real binary and a headless Chromium. BIVALENT and CHROMIUM name them.
// With SCREENSHOTS set to a folder, each state that a test names is saved there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const BIVALENT =
  process.env.BIVALENT ?? fileURLToPath(new URL("../../../target/debug/bivalent", import.meta.url));
export const PATIENCE_MS = 60_000;
if (process.env.SCREENSHOTS) mkdirSync(process.env.SCREENSHOTS, { recursive: true });

export function launch() {
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ];
  const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
  return chromium.launch({ executablePath, args, chromiumSandbox: process.getuid?.() !== 0 });
}

export const PHONE = { viewport: { width: 390, height: 700 } };

export const bivalent = (...words) => execFileSync(BIVALENT, words, { encoding: "utf8" });

/** Runs `bivalent WORDS` in a folder that holds `files`, until the test ends. */
export async function serve(test, words, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "bivalent-page-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const server = spawn(BIVALENT, words, { cwd: folder });
  const printed = { stdout: "", stderr: "" };
  const ended = once(server, "close").then(([status]) => ({ status, ...printed }));
  test.after(async () => {
    server.kill();
    await ended;
    rmSync(folder, { recursive: true });
  });
  const url = await new Promise((resolve, reject) => {
    for (const stream of ["stdout", "stderr"]) {
      server[stream].on("data", (chunk) => {
        printed[stream] += chunk;
        const found = printed[stream].match(/http:\/\/127\.0\.0\.1:\d+\/\?token=\w{32}/);
        if (found) resolve(found[0]);
      });
    }
    ended.then(() => reject(new Error(printed.stderr)));
  });
  return { url, server, ended, folder };
}

/** Serves a page and opens it. An error in its scripts, or a request to anywhere else, fails the test. */
export async function visit(test, browser, words, { files, ...options } = {}) {
  const { url, server, ended, folder } = await serve(test, words, files);
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const problems = [];
  test.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  const { origin, port } = new URL(url);
  let latest = { url, server, ended };
  /** Ends the server, and starts another on its port. */
  async function restart(next = words) {
    latest.server.kill();
    await latest.ended;
    const flag = next[0] === "play" ? "--port" : "-port";
    const given = next.indexOf(flag);
    latest = await serve(test, given < 0 ? [...next, flag, port] : next.with(given + 1, port), files);
    return latest.url;
  }
  async function newTab() {
    const page = await context.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("console", (message) => /Content Security/.test(message.text()) && problems.push(message.text()));
    page.on("request", (request) => request.url().includes(`${origin}/`) || problems.push(request.url()));
    await page.goto(latest.url);
    await page.locator("#score").waitFor();
    return { ...helpers(page), page };
  }
  return { ...(await newTab()), newTab, restart, url, server, ended, folder };
}

function helpers(page) {
  const settle = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const frame = async () => {
    await settle();
    return page.locator("#board").boundingBox();
  };
  /** The centre of a cell, while the whole board is painted. */
  async function centre(row, column) {
    const [height, width] = (await page.textContent("#facts")).match(/\d+/g).map(Number);
    const box = await frame();
    return [box.x + ((column + 0.5) * box.width) / width, box.y + ((row + 0.5) * box.height) / height];
  }
  return {
    frame,
    centre,
    click: async (row, column) => page.mouse.click(...(await centre(row, column))),
    number: async (id) => Number(await page.textContent(`#${id}`)),
    /** Waits until each element, by id, has its text. */
    async shows(texts) {
      for (const [id, text] of Object.entries(texts)) {
        const pattern = text instanceof RegExp ? text : new RegExp(`^${text}$`);
        const element = page.locator(`#${id}`);
        await element
          .filter({ hasText: pattern })
          .waitFor({ state: "attached" })
          .catch(async () => assert.match(await element.textContent(), pattern, `#${id}`));
      }
    },
    async keys(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    /** The painted board's pixel at a cell's centre. */
    async colour(row, column) {
      const [[x, y], box] = [await centre(row, column), await frame()];
      const read = (canvas, [x, y]) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)];
      return page.locator("#board").evaluate(read, [x - box.x, y - box.y]);
    },
    /** Whether the whole of an element is in the window. */
    async isOnScreen(id) {
      const [{ x, y, width, height }, window] = [await page.locator(`#${id}`).boundingBox(), page.viewportSize()];
      return x >= 0 && y >= 0 && x + width <= window.width && y + height <= window.height;
    },
    /** Drops files, each a name and a text or bytes, on the page. */
    drop: (files) =>
      page.evaluate((files) => {
        const dataTransfer = new DataTransfer();
        for (const [name, content] of Object.entries(files)) {
          dataTransfer.items.add(new File([Array.isArray(content) ? new Uint8Array(content) : content], name));
        }
        document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
      }, files),
    async download(id) {
      const [file] = await Promise.all([page.waitForEvent("download"), page.click(`#${id}`)]);
      return { name: file.suggestedFilename(), path: await file.path(), bytes: readFileSync(await file.path()) };
    },
    shoot: (name, fullPage) => shoot(page, name, fullPage),
  };
}

export async function shoot(page, name, fullPage = true) {
  if (!process.env.SCREENSHOTS) return;
  await page.waitForTimeout(300);
  await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage });
}
