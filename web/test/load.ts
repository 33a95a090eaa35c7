// node load.js [MESSAGES_A_SECOND [SECONDS [poses|rgb8|bgra8|jpeg]]] measures the page and the server under a steady
// stream of poses or of 720p images, on Linux.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import type { Browser, Page } from "playwright-core";

import { framed, Inspector, launchBrowser, withScope } from "./harness";
import { pose, rawImage, scene } from "./traffic";

const rate = Number(process.argv[2] ?? 10_000);
const seconds = Number(process.argv[3] ?? 60);
const kind = process.argv[4] ?? "poses";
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

function residentMegabytes(process: number | undefined): number {
  return Math.round(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${String(process)}/status`, "utf8"))?.[1]) / 1e3);
}

/** Images live outside the JavaScript heap. */
async function rendererMegabytes(browser: Browser): Promise<number> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(({ id }) => residentMegabytes(id)));
}

async function imageOf(page: Page, n: number): Promise<string | Buffer> {
  const rgb = scene(1280, 720, n);
  if (kind === "rgb8") return rawImage(1280, 720, kind, rgb);
  const bgra = Buffer.alloc(1280 * 720 * 4).map((_, at) => rgb[(at >> 2) * 3 + 2 - (at & 3)] ?? 0);
  if (kind === "bgra8") return rawImage(1280, 720, kind, Buffer.from(bgra));
  const file = await page.evaluate(async (base64) => {
    const pixels = Uint8ClampedArray.from(atob(base64), (byte, at) => (at % 4 === 3 ? 255 : byte.charCodeAt(0)));
    const canvas = new OffscreenCanvas(1280, 720);
    canvas.getContext("2d")?.putImageData(new ImageData(pixels, 1280), 0, 0);
    return [...new Uint8Array(await (await canvas.convertToBlob({ type: "image/jpeg" })).arrayBuffer())];
  }, Buffer.from(bgra).toString("base64"));
  return Buffer.from(file);
}

await withScope(async (scope) => {
  const browser = await launchBrowser();
  scope.after(() => browser.close());
  const inspector = await Inspector.start(scope);
  const page = await inspector.open(browser);
  const devtools = await page.context().newCDPSession(page);
  const peer = await inspector.connect();
  const images = kind === "poses" ? [] : [framed(await imageOf(page, 0)), framed(await imageOf(page, 1))];
  const message = (n: number): Buffer => images[n % 2] ?? framed(pose(n));
  peer.socket.write(message(0));
  for (const path of kind === "poses" ? ["Location.x", "Location.y", "Speed"] : [])
    await page.getByTitle(`Plot ${path}`).click();

  const started = performance.now();
  let sent = 0;
  const stream = setInterval(() => {
    const due = Math.floor(((performance.now() - started) / 1000) * rate);
    peer.socket.cork();
    while (sent < due && peer.socket.writableLength < 1e7) peer.socket.write(message(++sent));
    peer.socket.uncork();
  }, 5);
  scope.after(() => clearInterval(stream));

  const rows = [];
  for (let report = 0; report < reports; report++) {
    const gaps = await frameGaps(page, (seconds / reports) * 1000);
    const said = await page.locator("footer .lost, .watch .progress").allTextContents();
    const renderer = await rendererMegabytes(browser);
    await devtools.send("HeapProfiler.collectGarbage");
    rows.push({
      "sent a second": Math.round((sent * 1000) / (performance.now() - started)),
      "frame ms, median": gaps[gaps.length >> 1],
      "99%": gaps[Math.floor(gaps.length * 0.99)],
      worst: gaps.at(-1),
      "page heap MB": Math.round((await devtools.send("Runtime.getHeapUsage")).usedSize / 1e6),
      "renderer MB": renderer,
      "server MB": residentMegabytes(inspector.process.pid),
      "the page says": said.join(" ").trim(),
    });
    await sleep(100);
  }
  console.log(`${sent} messages of ${message(sent).length - 4} bytes (${kind}):`);
  console.table(rows);
});
