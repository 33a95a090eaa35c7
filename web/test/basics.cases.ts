// What every user of the page meets.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { TestContext } from "node:test";

import type { Browser } from "playwright-core";

import { openTab, pose, pressButton, previews, type Cases } from "./driving";
import { envelope, expectTexts, Inspector, scratchFolder, waybill } from "./harness";

async function receives(t: TestContext, browser: Browser): Promise<void> {
  const inspector = await Inspector.start(t);
  const page = await inspector.open(browser);
  await page.getByText("Waiting for a peer").waitFor();
  await page.getByText(/waybill send 'tcp:\/\/127.0.0.1:\d+\?frame=size4'/).waitFor();
  const peer = await inspector.connect();
  await page.getByText("Connected, but nothing has arrived").waitFor();

  peer.send(pose(1), '{"x":', "hello", Buffer.from([1, 0xff]), pose(3));
  await expectTexts(page.locator(".row .badge"), ["connected", "Pose", "Bad JSON", "Text", "Bytes", "Pose"]);
  await expectTexts(page.locator("[data-figure=received] dd, [data-figure=errors] dd"), ["5", "1"]);
  await page.getByText("1 peer").click();
  await page.getByRole("row", { name: `${peer.address} size4 Size and Body` }).waitFor();

  await previews(page).last().click();
  await expectTexts(page.locator(".tree .leaf"), ["x3", "y6", 'name"arm"']);
  await page.locator(".tree summary").click();
  await page.locator(".leaf", { hasText: "y6" }).waitFor({ state: "hidden" });
  await openTab(page, "Raw");
  await expectTexts(page.locator(".raw"), [pose(3)]);
  await openTab(page, "Changes");
  await expectTexts(page.locator(".changes td"), ["x", "1", "3", "at.y", "2", "6"]);
  await page.getByText("01 ff").click();
  await expectTexts(page.locator(".hex span"), ["000000", "01 ff", "··"]);

  inspector.process.kill("SIGINT");
  await page.getByText("waybill inspect has stopped").waitFor();
  assert.equal(await previews(page).count(), 5);
}

async function explainsSilence(t: TestContext, browser: Browser): Promise<void> {
  const inspector = await Inspector.start(t, "tcp-listen://:0?frame=crlf");
  const page = await inspector.open(browser);
  const peer = await inspector.connect();
  peer.send('{"x":1}');
  await page.getByText("Bytes arrive, but they fit no frame").waitFor();
  await page.getByText("00 00 00 07 7b").first().waitFor();
  await page.getByText("try frame=size4").waitFor();
  await page.getByText("Size and Body (Size Length 4, Big endian)").waitFor();
  peer.socket.end();
  await page.locator(".row.error").waitFor();

  const [right, wrong] = [await inspector.connect(), await inspector.connect()];
  right.socket.write("{}\r\n");
  wrong.send('{"x":1}');
  await page
    .locator(".stuck", { hasText: `${wrong.address} has sent 11 bytes` })
    .getByText("try frame=size4")
    .waitFor();

  const client = await Inspector.start(t, `unix:${join(scratchFolder(t), "absent")}`);
  await (await client.open(browser)).getByText("Cannot connect yet").waitFor();
  const alone = await Inspector.start(t, "loop:alone");
  await (await alone.open(browser)).getByText("no other program can reach it").waitFor();
}

async function findsTheFrame(t: TestContext, browser: Browser): Promise<void> {
  const inspector = await Inspector.start(t, "tcp-listen://:0");
  const page = await inspector.open(browser);
  const peer = await inspector.connect();
  peer.socket.write('{"x":1}\r\n');
  await page.getByText("1 peer · crlf").click();
  await page.getByText("Terminate (bytes 0d 0a)").waitFor();
  await page.keyboard.press("Escape");
  await pressButton(page, "Edit and resend");
  await page.getByLabel("Send to").selectOption(`To ${peer.address}`);
  await pressButton(page, "Send message");
  assert.equal(String(await peer.take(9)), '{"x":1}\r\n');

  peer.socket.end();
  await expectTexts(page.getByLabel("Send to").locator("option:checked"), ["To a peer that left"]);
}

async function filtersAndPauses(t: TestContext, browser: Browser): Promise<void> {
  const inspector = await Inspector.start(t);
  const page = await inspector.open(browser);
  const peer = await inspector.connect();
  const note = (text: string): string => envelope("Note", `{"t":"${text}"}`);
  peer.send(pose(1), note("a (b"), note("c"), "{bad");
  await page.getByLabel("Filter by class").selectOption("Note");
  await expectTexts(previews(page), ['{"t":"a (b"}', '{"t":"c"}']);
  await page.getByLabel("Filter by text").fill("A (");
  await expectTexts(previews(page), ['{"t":"a (b"}']);
  await page.getByLabel("Filter by class").selectOption("Errors only");
  await pressButton(page, "Remove the filter");
  await page.getByLabel("Filter by class").selectOption("Errors only");
  await expectTexts(page.locator(".row .badge"), ["Bad JSON"]);

  await page.getByLabel("Filter by class").selectOption("Note");
  await pressButton(page, "Pause");
  peer.send(note("d"));
  await page.locator("[data-waiting='+1']").waitFor();
  assert.equal(await previews(page).count(), 2);
  await page.getByRole("button", { name: "Resume" }).click();
  await expectTexts(previews(page).last(), ['{"t":"d"}']);
  await pressButton(page, "Clear");
  await expectTexts(previews(page), []);
}

async function downloadsAndReplays(t: TestContext, browser: Browser): Promise<void> {
  const folder = scratchFolder(t);
  const inspector = await Inspector.start(t);
  const page = await inspector.open(browser);
  (await inspector.connect()).send('{\r\n\t"n": 1.50\r\n}\0', "hello", pose(2));
  await expectTexts(page.locator(".downloads p"), [
    "3 received messages captured. JSON Lines leaves out the 1 that is not JSON.",
  ]);
  const download = async (choice: string): Promise<string> => {
    await page.locator("summary", { hasText: "Download" }).click();
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: choice }).click()]);
    await file.saveAs(join(folder, file.suggestedFilename()));
    return join(folder, file.suggestedFilename());
  };
  assert.equal(readFileSync(await download("JSON Lines"), "utf8"), `{"n":1.50}\n${pose(2)}\n`);

  const replay = `replay:${await download("ObjectDeliverer log")}`;
  const printed = execFileSync(waybill, ["recv", replay, "--hex"], { encoding: "utf8", stdio: "pipe" });
  const messages = printed
    .trimEnd()
    .split("\n")
    .map((line) => String(Buffer.from(line.replaceAll(" ", ""), "hex")));
  const info = execFileSync(waybill, ["log", "info", await download("MCAP")], { encoding: "utf8", stdio: "pipe" });
  assert.match(info, /Pose/);
  assert.deepEqual(messages, ['{\r\n\t"n": 1.50\r\n}\0', "hello", pose(2)]);
  const replayed = await (await Inspector.start(t, replay)).open(browser);
  await replayed.getByText("Replay ended").waitFor();
  await expectTexts(previews(replayed), await previews(page).allTextContents());
}

async function showsMarkupAsText(t: TestContext, browser: Browser): Promise<void> {
  const inspector = await Inspector.start(t);
  const page = await inspector.open(browser, { bypassCSP: true });
  const markup = "</script><img src=x onerror=document.title='run'><b id=made>";
  const message = (n: number): string => envelope(markup, `{"${markup}":${n},"text":"${markup}${n}"}`);
  (await inspector.connect()).send(message(1), markup, `{${markup}`, message(2));
  await previews(page).nth(3).waitFor();
  for (const row of [1, 2, 3]) {
    await previews(page).nth(row).click();
    for (const key of ["4", "3", "2", "1"]) {
      await page.keyboard.press(key);
      assert.equal(await page.locator("img, #made").count(), 0);
    }
  }
  await page.locator(".plottable").click();
  await pressButton(page, "Send");
  await expectTexts(page.locator(".title h2"), [markup]);
  await expectTexts(page.locator(".legend .squeezed"), [`${markup}.${markup}`]);
  await expectTexts(page.locator(".form .members .name"), [markup, "text"]);
  assert.equal(await page.locator("img, #made").count(), 0);
  assert.notEqual(await page.title(), "run");
}

async function refusesStrangers(t: TestContext, browser: Browser): Promise<void> {
  const inspector = await Inspector.start(t);
  const peer = await inspector.connect();
  const page = await browser.newPage();
  t.after(() => page.close());
  assert.equal((await page.goto(inspector.url.origin))?.status(), 403);
  await page.getByText("Open the whole URL").waitFor();

  const stranger = createServer((_request, response) => response.end("another site")).listen(0, "127.0.0.1");
  t.after(() => {
    stranger.close();
    stranger.closeAllConnections();
  });
  await once(stranger, "listening");
  await page.goto(`http://127.0.0.1:${(stranger.address() as AddressInfo).port}`);
  const send = inspector.at("/send?format=text&peer=0").href;
  const post = (body: string): Promise<unknown> =>
    page.evaluate((to) => fetch(to.send, { method: "POST", mode: "no-cors", body: to.body }).then(String, String), {
      send,
      body,
    });
  await post("foreign");
  assert.equal((await inspector.status()).stats.messages_sent, 0);
  await page.goto(inspector.url.href);
  await page.getByText("1 peer").waitFor();
  await post("own");
  assert.equal(String(await peer.next()), "own");
}

async function worksByKeyboard(t: TestContext, browser: Browser): Promise<void> {
  const inspector = await Inspector.start(t);
  const page = await inspector.open(browser, { colorScheme: "dark" });
  const peer = await inspector.connect();
  peer.send(...Array.from({ length: 200 }, (_, n) => pose(n)));
  await page.getByText('"x":199').waitFor();
  for (const key of ["Home", "ArrowDown", "PageDown", "2"]) await page.keyboard.press(key);
  await expectTexts(page.locator(".raw"), [pose(10)]);
  await page.keyboard.type('/"x":42,');
  for (const key of ["Enter", "End", "e", "Control+Enter"]) await page.keyboard.press(key);
  assert.equal(String(await peer.next()), pose(42));
  for (const key of ["Escape", "p"]) await page.keyboard.press(key);
  await page.locator(".sender").waitFor({ state: "hidden" });
  await page.getByRole("button", { name: "Resume" }).waitFor();

  const background = (): Promise<string> => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await background(), "rgb(14, 17, 23)");
  await page.getByLabel("Switch between light and dark").press("Enter");
  assert.equal(await background(), "rgb(243, 244, 247)");
}

export const basics: Cases = {
  "lists messages and shows each as a tree, text, hex and changes": receives,
  "says why nothing arrives": explainsSilence,
  "finds a peer's frame, and answers in it": findsTheFrame,
  "filters and pauses": filtersAndPauses,
  "downloads JSON Lines, and a recording that replays": downloadsAndReplays,
  "shows markup as text, even with no content policy": showsMarkupAsText,
  "refuses a page with no token or of another origin": refusesStrangers,
  "works by keyboard, in both themes": worksByKeyboard,
};
