// node screenshots.js FOLDER saves each state of the page in both themes.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import type { Browser, Page } from "playwright-core";

import {
  eventually,
  Inspector,
  launchBrowser,
  scratchFolder,
  waybill,
  withScope,
  type Peer,
  type Scope,
} from "./harness";
import { tick } from "./traffic";

async function save(page: Page, name: string): Promise<void> {
  await sleep(150);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
    await page.screenshot({ path: join(process.argv[2] ?? ".", `${name}-${colorScheme}.png`) });
  }
}

async function saveTraffic(page: Page, peer: Peer): Promise<void> {
  let n = 0;
  const stream = setInterval(() => peer.send(...tick(n++)), 20);
  await page.locator(".row", { hasText: "Pose" }).first().dispatchEvent("pointerdown");
  for (const path of ["Location.x", "Location.y", "Speed"]) await page.getByTitle(`Plot ${path}`).click();
  await sleep(8000);
  peer.send('{"Type":"Lidar","Body":{"Name":"front" "Ranges":[]}}');
  await sleep(50);
  clearInterval(stream);
  await page.getByRole("button", { name: "Latest" }).click();
  await sleep(250);
  await page.locator(".row", { hasText: "Pose" }).last().click();
  await page.keyboard.press("s");
  await page.getByLabel("Start from a class").selectOption("Lidar");
  await page.mouse.move(0, 0);
}

async function saveViews(page: Page): Promise<void> {
  await page.keyboard.press("Escape");
  for (const view of ["Raw", "Hex", "Changes", "Tree"]) {
    await page.getByRole("tab", { name: view }).click();
    await save(page, view.toLowerCase());
  }
  await page.getByRole("button", { name: "Send", exact: true }).click();
  await page.getByLabel("Start from a class").selectOption("Pose");
  await page.getByRole("button", { name: "Send message" }).click();
  await save(page, "form");
  await page.getByRole("button", { name: "Pause" }).click();
  await page.locator(".row.bad").click();
  await page.getByRole("button", { name: "Edit and resend" }).click();
  await page.getByRole("button", { name: "Send message" }).click();
  await page.locator("summary", { hasText: "Download" }).click();
  await save(page, "errors");
  await page.getByText("1 peer").click();
  await page.getByLabel("Filter by text").fill("nothing like this");
  await page.getByText("1 peer").click();
  await save(page, "peers");
}

/** The recording is longer than a page takes at once. */
async function saveReplay(scope: Scope, browser: Browser): Promise<void> {
  const recording = join(scratchFolder(scope), "run.log");
  const input = Array.from({ length: 15_000 }, (_, n) => tick(n).join("")).join("");
  execFileSync(waybill, ["send", `record:${recording}`, "--quiet"], { input });
  const replay = await Inspector.start(scope, `replay:${recording}?speed=0`);
  await eventually(async () => (await replay.status()).link.state, "ended");
  const page = await replay.open(browser);
  await page.keyboard.press("Home");
  await save(page, "replay");
}

await withScope(async (scope) => {
  const browser = await launchBrowser();
  scope.after(() => browser.close());
  const inspector = await Inspector.start(scope, "tcp-listen://:8000");
  const page = await inspector.open(browser, { viewport: { width: 1280, height: 760 }, deviceScaleFactor: 1.5 });
  await save(page, "listening");
  const peer = await inspector.connect();
  await save(page, "silent");
  await saveTraffic(page, peer);
  await save(page, "live");
  await saveViews(page);
  await save(await inspector.open(browser, { viewport: { width: 640, height: 900 } }), "narrow");
  inspector.process.kill("SIGINT");
  await page.getByText("has stopped").waitFor();
  await save(page, "stopped");

  const misframed = await Inspector.start(scope, "tcp-listen://:0?frame=crlf");
  (await misframed.connect()).send(...tick(1));
  const explained = await misframed.open(browser);
  await explained.getByText("fit no frame").waitFor();
  await save(explained, "unframed");
  const client = await Inspector.start(scope, `unix:${join(scratchFolder(scope), "robot")}`);
  const waiting = await client.open(browser);
  await waiting.keyboard.press("s");
  await save(waiting, "connecting");
  await saveReplay(scope, browser);
});
