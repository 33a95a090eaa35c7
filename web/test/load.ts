// node load.js [MESSAGES_A_SECOND [SECONDS]] measures the page and the server under a steady stream, on Linux.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import type { Page } from "playwright-core";

import { Inspector, launchBrowser, withScope } from "./harness";
import { pose } from "./traffic";

const rate = Number(process.argv[2] ?? 10_000);
const seconds = Number(process.argv[3] ?? 60);
const reports = 6;

/** The times between the page's frames, shortest first. Input waits about that long. */
function frameGaps(page: Page, milliseconds: number): Promise<number[]> {
  return page.evaluate(async (length) => {
    const gaps: number[] = [];
    for (let last = performance.now(), end = last + length; last < end; last = performance.now()) {
      await new Promise(requestAnimationFrame);
      gaps.push(Math.round(performance.now() - last));
    }
    return gaps.sort((a, b) => a - b);
  }, milliseconds);
}

await withScope(async (scope) => {
  const browser = await launchBrowser();
  scope.after(() => browser.close());
  const inspector = await Inspector.start(scope);
  const page = await inspector.open(browser);
  const devtools = await page.context().newCDPSession(page);
  const peer = await inspector.connect();
  peer.send(pose(0));
  for (const path of ["Location.x", "Location.y", "Speed"]) await page.getByTitle(`Plot ${path}`).click();

  const started = performance.now();
  let sent = 0;
  const stream = setInterval(() => {
    const due = Math.floor(((performance.now() - started) / 1000) * rate) - sent;
    if (peer.socket.writableLength < 1e7)
      peer.send(...Array.from({ length: Math.min(due, 20_000) }, () => pose(++sent)));
  }, 5);
  scope.after(() => clearInterval(stream));

  const rows = [];
  for (let report = 0; report < reports; report++) {
    const gaps = await frameGaps(page, (seconds / reports) * 1000);
    await devtools.send("HeapProfiler.collectGarbage");
    const status = readFileSync(`/proc/${String(inspector.process.pid)}/status`, "utf8");
    rows.push({
      sent,
      "frame ms, median": gaps[gaps.length >> 1],
      "99%": gaps[Math.floor(gaps.length * 0.99)],
      worst: gaps.at(-1),
      "page heap MB": Math.round((await devtools.send("Runtime.getHeapUsage")).usedSize / 1e6),
      "server MB": Math.round(Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]) / 1e3),
      skipped: (await page.locator("footer .lost, .plot .hint").allTextContents()).join(" ").trim(),
    });
    await sleep(100);
  }
  console.log(`${rate} messages a second of ${pose(sent).length} bytes, with three numbers plotted:`);
  console.table(rows);
});
