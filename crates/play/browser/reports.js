// Report pages, of run files whose every figure can be told from the run's and the seed's number.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bivalent } from "./harness.js";

export const REASON = "exit status 1: </script><img src=x onerror=alert(1)>";

/** Run N places 100 - N - SEED knights, but for run 2, which crashes on seeds 7 and 17. */
function runFile(run, seeds) {
  const limits = { seconds: 10, memory_mb: 1024, stack_mb: 1024 };
  const setup = { problem: "knights", command: [`./v${run}`], files: {}, limits };
  const lines = [{ format: "bivalent-run", version: 1, ...setup, shard: "1/1", cases: seeds, bivalent: "0.1.0" }];
  for (let seed = 1; seed <= seeds; seed++) {
    const crashed = run === 2 && seed % 10 === 7;
    const end = crashed
      ? { verdict: "crashed", score: -1, reason: REASON }
      : { verdict: "accepted", score: 100 - run - seed };
    const shape = { height: 10, width: 10 * seed, size: 100 * seed, density: seed / 40 };
    lines.push({ case: seed, ...end, seconds: (seed + run) / 10, peak_memory_mb: 3 * run + seed, ...shape });
  }
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

/** Writes the report of eight runs with long names on twenty seeds, and returns its address. */
export function writeReport(test) {
  const folder = mkdtempSync(join(tmpdir(), "bivalent-report-"));
  test.after(() => rmSync(folder, { recursive: true }));
  for (let run = 1; run <= 8; run++) {
    writeFileSync(join(folder, `annealing-v${run}-with-restarts-and-a-window-of-${run}0.jsonl`), runFile(run, 20));
  }
  const file = join(folder, "report.html");
  bivalent("report", folder, "--no-records", "--html", file);
  return pathToFileURL(file).href;
}
