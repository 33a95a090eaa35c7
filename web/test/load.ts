// node load.js [MESSAGES_A_SECOND [SECONDS [poses|rgb8|bgra8|jpeg]]] measures the page and the server under a steady
// stream of poses or of 720p images, on Linux.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import type { Browser } from "playwright-core";

import { eventually, framed, Inspector, launchBrowser, withScope } from "./harness";
import { pose, rawImage, scene } from "./traffic";

const rate = Number(process.argv[2] ?? 10_000);
const seconds = Number(process.argv[3] ?? 60);
const kind = process.argv[4] ?? "poses";
const reports = 6;

/** Runs a function in the page, and gives what it returns. */
type Evaluate = <Argument, Value>(work: (argument: Argument) => Value, argument: Argument) => Promise<Awaited<Value>>;
type Command = <Answer>(method: string, parameters?: object) => Promise<Answer>;

/** A page that Playwright does not watch. It would keep a copy of every response, which costs more than the page does. */
async function openUnwatched(browser: Browser, url: URL): Promise<{ command: Command; evaluate: Evaluate }> {
  const session = await browser.newBrowserCDPSession();
  const { targetId } = await session.send("Target.createTarget", {
    url: url.href,
    newWindow: true,
    width: 1280,
    height: 900,
  });
  const { sessionId } = await session.send("Target.attachToTarget", { targetId, flatten: false });
  const waiting: ((result: never) => void)[] = [];
  session.on("Target.receivedMessageFromTarget", ({ message }) => {
    const { id, result } = JSON.parse(message) as { id: number; result: never };
    waiting[id - 1]?.(result);
  });
  const command: Command = (method, params = {}) =>
    new Promise((resolve) => {
      const message = JSON.stringify({ id: waiting.push(resolve), method, params });
      void session.send("Target.sendMessageToTarget", { sessionId, message });
    });
  const evaluate: Evaluate = async (work, argument) => {
    const expression = `(${String(work)})(${JSON.stringify(argument)})`;
    const options = { expression, awaitPromise: true, returnByValue: true };
    return (await command<{ result?: { value: never } } | undefined>("Runtime.evaluate", options))?.result
      ?.value as never;
  };
  return { command, evaluate };
}

/** The times between the page's frames, shortest first. Input waits about that long. */
function frameGaps(evaluate: Evaluate, milliseconds: number): Promise<number[]> {
  return evaluate(async (length) => {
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

async function imageOf(evaluate: Evaluate, n: number): Promise<string | Buffer> {
  const rgb = scene(1280, 720, n);
  if (kind === "rgb8") return rawImage(1280, 720, kind, rgb);
  const bgra = Buffer.alloc(1280 * 720 * 4).map((_, at) => rgb[(at >> 2) * 3 + 2 - (at & 3)] ?? 0);
  if (kind === "bgra8") return rawImage(1280, 720, kind, Buffer.from(bgra));
  const file = await evaluate(async (base64) => {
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
  const { command, evaluate } = await openUnwatched(browser, inspector.url);
  const click = (selector: string): Promise<void> =>
    eventually(() => evaluate((own) => document.querySelector(own)?.dispatchEvent(new Event("click")), selector), true);
  await click(".state");
  const peer = await inspector.connect();
  const images = kind === "poses" ? [] : [framed(await imageOf(evaluate, 0)), framed(await imageOf(evaluate, 1))];
  const message = (n: number): Buffer => images[n % 2] ?? framed(pose(n));
  peer.socket.write(message(0));
  for (const path of kind === "poses" ? ["Location.x", "Location.y", "Speed"] : [])
    await click(`[title="Plot ${path}"]`);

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
    const gaps = await frameGaps(evaluate, (seconds / reports) * 1000);
    const said = await evaluate(
      (selector) => [...document.querySelectorAll(selector)].map((one) => one.textContent),
      "footer .lost, .watch .progress",
    );
    const renderer = await rendererMegabytes(browser);
    await command("HeapProfiler.collectGarbage");
    rows.push({
      "sent a second": Math.round((sent * 1000) / (performance.now() - started)),
      "frame ms, median": gaps[gaps.length >> 1],
      "99%": gaps[Math.floor(gaps.length * 0.99)],
      worst: gaps.at(-1),
      "page heap MB": Math.round((await command<{ usedSize: number }>("Runtime.getHeapUsage")).usedSize / 1e6),
      "renderer MB": renderer,
      "server MB": residentMegabytes(inspector.process.pid),
      "the page says": said.join(" ").trim(),
    });
    await sleep(100);
  }
  console.log(`${sent} messages of ${message(sent).length - 4} bytes (${kind}):`);
  console.table(rows);
});
