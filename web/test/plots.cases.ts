// The plot draws what came, and nothing else.
import assert from "node:assert/strict";
import type { TestContext } from "node:test";

import type { Browser, Page } from "playwright-core";

import { connected, pose, pressButton, previews, type Cases } from "./driving";
import { envelope, eventually, expectTexts, type Peer } from "./harness";

/** The first two lines' colours, as a canvas holds them. */
const colours = [0xeb6325, 0x0b6ce0];

/** For each line, the stretches of columns in which it is drawn, and how much of the height it spans. */
function linesOf(page: Page): Promise<{ stretches: number; height: number }[]> {
  return page.locator(".plot canvas").evaluate((canvas: HTMLCanvasElement, all) => {
    const { width, height } = canvas;
    const bytes = canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? new Uint8ClampedArray();
    return all.map((colour) => {
      const [columns, rows] = [new Set<number>(), new Set<number>()];
      for (let at = 0; at < bytes.length; at += 4) {
        const isNear = [0, 1, 2].every((n) => Math.abs((bytes[at + n] ?? 0) - ((colour >> (8 * n)) & 0xff)) < 48);
        if (!isNear || (bytes[at + 3] ?? 0) < 128) continue;
        columns.add((at / 4) % width);
        rows.add(Math.floor(at / 4 / width));
      }
      const stretches = [...columns].filter((x) => ![1, 2, 3].some((back) => columns.has(x - back))).length;
      return { stretches, height: rows.size && (Math.max(...rows) - Math.min(...rows)) / height };
    });
  }, colours);
}

const stretchesOf = async (page: Page): Promise<number[]> => (await linesOf(page)).map(({ stretches }) => stretches);
const axisOf = async (page: Page): Promise<string> =>
  ((await page.locator(".plot .canvas").getAttribute("aria-label")) ?? "").replace(/^.*reads /, "");

/** Each is sent once the page has shown the one before, so that they lie apart in time. */
async function sendInTurn(page: Page, peer: Peer, messages: string[]): Promise<void> {
  for (const message of messages) {
    const count = await previews(page).count();
    peer.send(message);
    await previews(page).nth(count).waitFor();
  }
}

async function plotsSeveral(t: TestContext, browser: Browser): Promise<void> {
  const { page, peer } = await connected(t, browser);
  peer.send(pose(1), pose(2));
  await page.getByTitle("Plot x").click();
  await page.getByTitle("Plot at.y").click();
  peer.send(pose(7), envelope("Other", '{"x":100}'));
  await expectTexts(page.locator(".legend li"), ["Pose.x7", "Pose.at.y14"]);
  await eventually(async () => (await stretchesOf(page)).map(Boolean), [true, true]);
  await pressButton(page, "Stop plotting Pose.x");
  await eventually(async () => (await stretchesOf(page)).map(Boolean), [false, true]);
  await page.getByTitle("Plot at.y").click();
  await page.locator(".plot").waitFor({ state: "hidden" });
}

async function staysPaused(t: TestContext, browser: Browser): Promise<void> {
  const { page, peer } = await connected(t, browser);
  await sendInTurn(page, peer, [pose(1), pose(2)]);
  await page.getByTitle("Plot x").click();
  const axis = await axisOf(page);
  await pressButton(page, "Pause");
  peer.send(pose(500));
  await page.locator("[data-waiting='+1']").waitFor();
  await page.getByTitle("Plot at.y").click();
  await expectTexts(page.locator(".legend output"), ["2", "4"]);
  await pressButton(page, "Stop plotting Pose.at.y");
  await expectTexts(page.locator(".legend output"), ["2"]);
  assert.equal(await axisOf(page), axis);
  await page.getByTitle("Plot at.y").click();
  await page.getByRole("button", { name: "Resume" }).click();
  await expectTexts(page.locator(".legend output"), ["500", "1000"]);
}

async function leavesGaps(t: TestContext, browser: Browser): Promise<void> {
  const { page, peer } = await connected(t, browser);
  const values = ["1", "1", "null", "1", "1", "nan", "1", '"NaN"', "2", "2"];
  await sendInTurn(
    page,
    peer,
    values.map((x, n) => envelope("Pose", `{"x":${x},"steady":${3 + n / 99}}`)),
  );
  await previews(page).last().click();
  await page.getByTitle("Plot x").click();
  await page.getByTitle("Plot steady").click();
  await eventually(() => stretchesOf(page), [4, 1]);
}

async function staysReadable(t: TestContext, browser: Browser): Promise<void> {
  const { page, peer } = await connected(t, browser);
  const names = Array.from({ length: 9 }, (_, n) => `FrontLeftSuspensionCompressionRatio${n}`);
  const message = (n: number, range: number): string =>
    envelope(
      "BP_WarehouseRobotTelemetryComponent_C",
      JSON.stringify({ stamp: 1767225600 + n / 4, range, ...Object.fromEntries(names.map((name) => [name, n])) }),
    );
  await sendInTurn(
    page,
    peer,
    [1, 3, 3.4028235e38, 2, 4].map((range, n) => message(n, range)),
  );
  const note = page.locator(".plot .note");

  await page.getByTitle("Plot stamp").click();
  await expectTexts(note, ["The axis counts from 1,767,225,600."]);
  assert.match(await axisOf(page), /^\+0, (\+0\.\d+, )+\+1$/);
  await page.getByTitle("Plot range").click();
  await note.getByText("Each line has its own scale").waitFor();
  assert.ok((await linesOf(page)).every(({ height }) => height > 0.5));
  await page.getByTitle("Plot stamp").click();
  await expectTexts(note, ["1 point off the scale, as far as 3.403e38."]);
  assert.equal(await axisOf(page), "1, 2, 3, 4");

  await pressButton(page, "Close the plot");
  for (const name of names) await page.getByTitle(`Plot ${name}`).click();
  await note.getByText(/holds 8 numbers. Remove one to add .*Ratio8/).waitFor();
  await expectTexts(page.locator(".legend .squeezed"), names.slice(0, 8));
  assert.ok(((await page.locator(".plot canvas").boundingBox())?.height ?? 0) >= 160);
}

async function keepsASpike(t: TestContext, browser: Browser): Promise<void> {
  const { page, peer } = await connected(t, browser);
  const padding = "lorem ipsum ".repeat(170);
  const burst = (spike: number): string[] =>
    Array.from({ length: 5000 }, (_, n) => envelope("Log", `{"text":"${padding}","a":${n === 3217 ? spike : n % 2}}`));
  peer.send(...burst(100));
  await page.getByText("5,001 entries").waitFor();
  await page.getByTitle("Plot a").click();
  await page.getByLabel("Time shown").selectOption("Everything");
  await eventually(async () => (await axisOf(page)).endsWith(" 100"), true);
  peer.send(...burst(-100));
  await eventually(async () => (await axisOf(page)).startsWith("-100"), true);
}

async function foldsLongLists(t: TestContext, browser: Browser): Promise<void> {
  const { page, peer } = await connected(t, browser);
  const ranges = Array.from({ length: 100_000 }, (_, n) =>
    n === 77_777 ? 50 : n >= 500 && n < 9500 ? null : 1.5 + (n % 3),
  );
  peer.send(envelope("Scan", JSON.stringify({ few: [1, 2, 3], ranges })));
  await expectTexts(page.locator(".tree .outline"), ["3 items", "100,000 numbers"]);
  await expectTexts(page.locator(".curve figcaption"), ["1.5 to 50 · 9,000 null or not finite"]);
  assert.equal((await page.locator(".curve path").getAttribute("d"))?.split("M").length, 1 + 2);
  assert.equal(await page.locator(".leaf").count(), 3);
  await page.locator(".curve svg").hover();
  await page.locator(".curve figcaption", { hasText: /^\[\d\d,\d+\] \d\.5$/ }).waitFor();
  await page.getByText("100,000 numbers").click();
  await page.getByTitle("Plot ranges[99]").click();
  await expectTexts(page.locator(".legend li"), ["Scan.ranges[99]1.5"]);
}

export const plots: Cases = {
  "plots several numbers": plotsSeveral,
  "stays paused while curves come and go": staysPaused,
  "leaves a gap for null and NaN": leavesGaps,
  "stays readable with a timestamp, a huge value and nine long names": staysReadable,
  "keeps one spike among 5,000 long messages": keepsASpike,
  "folds a long list of numbers, and draws it": foldsLongLists,
};
