// What is sent is what the user meant, once, and the page says what became of it.
import assert from "node:assert/strict";
import type { TestContext } from "node:test";

import type { Browser, Page } from "playwright-core";

import { connected, editAs, field, pose, pressButton, previews, type Cases } from "./driving";
import { envelope, eventually, expectTexts, Inspector } from "./harness";
import { robotSchema } from "./traffic";

async function startForm(page: Page, name: string): Promise<void> {
  await pressButton(page, "Send");
  await page.getByLabel("Start from a class").selectOption(name);
}
async function resends(t: TestContext, browser: Browser): Promise<void> {
  const inspector = await Inspector.start(t);
  const page = await inspector.open(browser);
  await pressButton(page, "Send");
  await page.getByLabel("Message text").fill("1");
  await pressButton(page, "Send message");
  await page.getByText("No peer is connected, so nothing was sent.").waitFor();

  const [first, second] = [await inspector.connect(), await inspector.connect()];
  const exact = envelope(
    "Big",
    '{"id":18446744073709551615,"n":-9007199254740993,"gain":1.50,"e":1E+2,"e":nan,"u":"\\u00e9","say":"a"}',
  );
  first.send(exact);
  await page.locator(".tree").getByText("18446744073709551615").waitFor();
  await pressButton(page, "Edit and resend");
  await pressButton(page, "Send message");
  assert.deepEqual([String(await first.next()), String(await second.next())], [exact, exact]);

  await editAs(page, "Form");
  await page.getByLabel("say", { exact: true }).fill('é "b"');
  await page.getByLabel("Send to").selectOption(`To ${second.address}`);
  await page.keyboard.press("Control+Enter");
  assert.equal(String(await second.next()), exact.replace('"a"', '"é \\"b\\""'));

  await editAs(page, "JSON");
  await page.getByLabel("Message text").fill('{\n"a" 1}');
  await pressButton(page, "Send message");
  await page
    .locator(".outcome")
    .getByText(/Line 2, column 5/)
    .waitFor();

  await editAs(page, "Hex");
  await page.getByLabel("Message text").fill("00 ff");
  await page.getByLabel("Send to").selectOption("To all peers");
  await pressButton(page, "Send message");
  assert.deepEqual([...(await first.next())], [0, 0xff]);
  await eventually(() => page.locator(".row.sent").count(), 3);
}

async function fillsInForms(t: TestContext, browser: Browser): Promise<void> {
  const { page, peer } = await connected(t, browser, { schema: robotSchema });
  await startForm(page, "Drive");
  await field(page, "Gear").selectOption("Park");
  await field(page, "Lights").check();
  await field(page, "Serial").fill("9007199254740993");
  for (const value of ["1", "2", "3"]) {
    await pressButton(page, "Add to Colour");
    await page.keyboard.type(value);
  }
  await pressButton(page, "Remove Colour[0]");
  await pressButton(page, "Limit is null");
  await field(page, "Limit").fill("0.50");
  for (let n = 0; n < 3; n++) await pressButton(page, "Add to Sensors");
  await field(page, "Sensors[0].Name").fill("front");
  await field(page, "Kind of Sensors[0]").selectOption("Lidar");
  await field(page, "Sensors[0].Range").fill("7");
  await field(page, "Kind of Sensors[1]").selectOption("Camera");
  await field(page, "Kind of Sensors[2]").selectOption("null");
  await field(page, "New key of Tags").fill("zone");
  await page.keyboard.press("Enter");
  await page.keyboard.type("4");
  await field(page, "Priority").fill("2");
  await page.keyboard.press("Enter");
  const sensors = `[${envelope("Lidar", '{"Name":"front","Range":7}')},${envelope("Camera", '{"Name":"","Fov":90}')},null]`;
  const body = (rest: string): string =>
    `{"Gain":1,"Gear":"Park","Lights":true,"Serial":9007199254740993,"Colour":[2,3],${rest},"Sensors":${sensors},"Tags":{"zone":4}}`;
  assert.equal(String(await peer.next()), envelope("Drive", body('"Limit":0.50,"Priority":2')));
  await pressButton(page, "Limit is null");
  await field(page, "Include Priority").uncheck();
  await pressButton(page, "Send message");
  assert.equal(String(await peer.next()), envelope("Drive", body('"Limit":null')));

  // A class that the schema lacks starts from its last message.
  peer.send(pose(1));
  await page.getByLabel("Start from a class").selectOption("Pose");
  await field(page, "at.y").fill('1,"more":2');
  await pressButton(page, "Send message");
  await page.locator(".line:has([aria-invalid]) + .fault").waitFor();
  await field(page, "at.y").fill("0.10");
  await pressButton(page, "Send message");
  assert.equal(String(await peer.next()), pose(1).replace('"y":2', '"y":0.10'));
  await page.getByText("Sent unchecked").waitFor();
}

async function checksForms(t: TestContext, browser: Browser): Promise<void> {
  const { page, peer } = await connected(t, browser, { schema: robotSchema });
  const expectFault = async (name: string, reason: RegExp): Promise<void> => {
    await pressButton(page, "Send message");
    await page.locator(`[data-name="${name}"]:has([aria-invalid]) + .fault`, { hasText: reason }).waitFor();
  };
  await startForm(page, "Drive");
  await field(page, "Gain").fill("inf");
  await expectFault("Gain", /inf is above 5/);

  await editAs(page, "JSON");
  const lidar = envelope("Lidar", '{"Name":"é😀😀😀😀😀😀😀😀😀😀😀😀","Range":900}');
  await field(page, "Message text").fill(
    envelope("Drive", `{"Colour":[300,"red"],"Sensors":[${lidar}],"Lights":"on"}`),
  );
  await pressButton(page, "Send message");
  await page.locator(".outcome", { hasText: /Colour\[0\]: 300 .*255/ }).waitFor();
  await editAs(page, "Form");
  await expectFault("Colour[0]", /300 .*255/);
  await field(page, "Colour[0]").fill("30");
  await expectFault("Colour[1]", /integer, found "red"/);
  await field(page, "Colour[1]").fill("3");
  await expectFault("Sensors[0].Range", /900 is above 200/);
  await field(page, "Sensors[0].Range").fill("90");
  await expectFault("Lights", /found "on"/);
  await pressButton(page, "Send anyway");
  const sent = `{"Colour":[30,3],"Sensors":[${lidar.replace("900", "90")}],"Lights":"on"}`;
  assert.equal(String(await peer.next()), envelope("Drive", sent));
}

async function saysWhoGotIt(t: TestContext, browser: Browser): Promise<void> {
  const { inspector, page, peer: small } = await connected(t, browser, { address: "tcp-listen://:0" });
  const large = await inspector.connect();
  small.socket.write(Buffer.concat([Buffer.from([7]), Buffer.from('{"a":1}')]));
  large.send('{"a":2}');
  await previews(page).nth(1).waitFor();
  await pressButton(page, "Send");
  await editAs(page, "Text");
  await field(page, "Message text").fill("x".repeat(300));
  await pressButton(page, "Send message");
  assert.equal((await large.next()).length, 300);
  const outcome = new RegExp(`^Sent to ${large.address}\\.\\sNot sent to ${small.address}: .*255`);
  await page.locator(".outcome", { hasText: outcome }).waitFor();
  await expectTexts(page.locator(".row.sent .peer"), [large.address.replace("127.0.0.1", "")]);
}

async function sendsNothingLate(t: TestContext, browser: Browser): Promise<void> {
  const { inspector, page, peer } = await connected(t, browser);
  await pressButton(page, "Send");
  await editAs(page, "Text");
  await field(page, "Message text").fill("late");
  inspector.process.kill("SIGSTOP");
  for (let n = 0; n < 3; n++) await pressButton(page, "Send message");
  await page.locator(".state", { hasText: "Not answering" }).waitFor();
  await page.locator(".outcome", { hasText: "not answering" }).waitFor();
  await pressButton(page, "Send message");
  await page.locator(".outcome", { hasText: "nothing was sent" }).waitFor();
  inspector.process.kill("SIGCONT");
  await page.locator(".state", { hasText: "Connected" }).waitFor();
  await field(page, "Message text").fill("in time");
  await pressButton(page, "Send message");
  assert.equal(String(await peer.next()), "in time");
  await expectTexts(page.locator(".row.sent .preview"), ["sentin time"]);
}

async function sendsOnlyWhenAsked(t: TestContext, browser: Browser): Promise<void> {
  const { page, peer } = await connected(t, browser);
  peer.send(envelope("Say", '{"words":["a"],"stops":[{"on":true}]}'));
  await previews(page).waitFor();
  await startForm(page, "Say");
  await pressButton(page, "Add to stops");
  await page.keyboard.press("e");
  await pressButton(page, "Remove stops[1]");
  await page.keyboard.press("e");
  await pressButton(page, "Add to words");
  await page.keyboard.type("e");

  const keyboard = await page.context().newCDPSession(page);
  await keyboard.send("Input.imeSetComposition", { text: "に", selectionStart: 1, selectionEnd: 1 });
  await keyboard.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await keyboard.send("Input.insertText", { text: "日" });
  const expected = (word: string): string => envelope("Say", `{"words":["a","${word}"],"stops":[{"on":true}]}`);
  const expectOne = async (word: string, ask: () => Promise<void>, repeat: () => Promise<void>): Promise<void> => {
    await ask();
    assert.equal(String(await peer.next()), expected(word));
    await page.locator(".receipt", { hasText: "Sent" }).waitFor();
    await repeat();
    await page.keyboard.up("Enter");
  };
  // A key that is down repeats.
  const hold = (): Promise<void> => page.keyboard.down("Enter");
  await expectOne("e日", hold, hold);
  await field(page, "words[1]").fill("b");
  const send = page.getByRole("button", { name: "Send message" });
  await send.focus();
  await expectOne("b", hold, hold);
  await field(page, "words[1]").fill("c");
  await expectOne(
    "c",
    () => send.click(),
    () => send.dispatchEvent("click", { detail: 2 }),
  );

  // Another message takes the editor, and the draft waits.
  await field(page, "words[1]").fill("d");
  await pressButton(page, "Edit and resend");
  await pressButton(page, "Back to your draft");
  await eventually(() => field(page, "words[1]").inputValue(), "d");
  await send.dblclick();
  assert.equal(String(await peer.next()), expected("d"));
  await eventually(() => page.locator(".row.sent").count(), 4);
}

async function keepsEveryByte(t: TestContext, browser: Browser): Promise<void> {
  const { page, peer } = await connected(t, browser);
  const editor = field(page, "Message text");
  await pressButton(page, "Send");
  for (const [hex, mode] of [
    ["7b 20 7d 0d 0a", "JSON"],
    ["41 0d 0a 42", "Text"],
  ] as const) {
    await editAs(page, "Hex");
    await editor.fill(hex);
    await editAs(page, mode);
    await eventually(async () => (await editor.inputValue()) !== hex, true);
    await editAs(page, "Hex");
    await eventually(() => editor.inputValue(), hex);
  }
  await editAs(page, "Text");
  await editor.fill("A\nBC");
  await pressButton(page, "Send message");
  assert.equal(String(await peer.next()), "A\r\nBC");
}

async function namesByATag(t: TestContext, browser: Browser): Promise<void> {
  const address = "tcp-listen://:0?frame=size4&tag=op";
  const { page, peer } = await connected(t, browser, { address, schema: robotSchema });
  peer.send('{"id":1,"op":"subscribe"}', '{"op":"Camera","Fov":"wide"}', '{"id":3}');
  await expectTexts(page.locator(".row.received .badge"), ["subscribe", "Camera", "JSON"]);
  await previews(page).nth(1).click();
  await pressButton(page, "Edit and resend");
  await pressButton(page, "Send message");
  await page.locator(".outcome", { hasText: /Fov: .*"wide"/ }).waitFor();
  await page.getByLabel("Start from a class").selectOption("Lidar");
  await field(page, "Range").fill("7");
  await pressButton(page, "Send message");
  assert.equal(String(await peer.next()), '{"op":"Lidar","Name":"","Range":7}');
}

export const sending: Cases = {
  "names classes by a tag, in the list and in forms": namesByATag,
  "resends exactly, to one peer or all": resends,
  "makes forms with controls for lists, optionals and subclasses": fillsInForms,
  "has the library's reader check a form, and shows its reason at the field": checksForms,
  "says who got a message that one peer's frame refuses": saysWhoGotIt,
  "says that a suspended program is not answering, and sends nothing late": sendsNothingLate,
  "loses no draft, and sends nothing unasked or twice": sendsOnlyWhenAsked,
  "keeps every byte between hex and text": keepsEveryByte,
};
