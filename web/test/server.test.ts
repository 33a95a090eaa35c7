// The server, without a browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { statSync, truncateSync, writeFileSync } from "node:fs";
import { request, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";

import type { Receipt, Setup, Update } from "../src/api";
import { write } from "../src/data/json";
import { Classes, untitled } from "../src/data/schema";
import { envelope, eventually, Inspector, logFile, scratchFolder, waybill, type Scope } from "./harness";

async function statusOf(url: URL, headers: OutgoingHttpHeaders = {}, body?: string): Promise<number | undefined> {
  const sent = request(url, { method: body === undefined ? "GET" : "POST", headers, agent: false }).end(body);
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  response.resume();
  return response.statusCode;
}

async function updateOnceReceived(inspector: Inspector, messages: number): Promise<Update> {
  const captured = async (): Promise<number> => {
    const { capture } = await inspector.status();
    return capture.messages + capture.forgotten;
  };
  await eventually(captured, messages);
  return inspector.get<Update>("/update?after=0");
}

async function withSchema(t: Scope, schema: string, address?: string): Promise<[Inspector, Classes]> {
  const file = join(scratchFolder(t), "classes.json");
  writeFileSync(file, schema);
  const inspector = await Inspector.start(t, address, "--schema", file);
  return [inspector, new Classes(await inspector.get<Setup>("/setup"))];
}

function exampleOf(classes: Classes, name: string): string {
  const example = classes.example(name);
  assert.ok(example);
  return write(example);
}

async function send(inspector: Inspector, body: string, parameters = ""): Promise<Receipt> {
  const response = await fetch(inspector.at(`/send?format=json&peer=0${parameters}`), { method: "POST", body });
  return (await response.json()) as Receipt;
}

test("every request needs the token, a loopback host and no foreign origin", async (t) => {
  const inspector = await Inspector.start(t);
  const peer = await inspector.connect();
  const { origin, port } = inspector.url;
  peer.send("ready");
  await updateOnceReceived(inspector, 1);

  for (const target of [
    "/",
    "/setup",
    "/update?after=0",
    "/capture.log",
    "/capture.jsonl",
    "/message?id=2",
    "/newest?stream=2&after=0",
    "/send?format=text&peer=0",
    "/pause?on=0",
  ]) {
    const body = /^\/(send|pause)/.test(target) ? "refused" : undefined;
    const url = inspector.at(target);
    assert.equal(await statusOf(new URL(target, origin), {}, body), 403);
    for (const wrong of [url.href.slice(0, -1), `${url.href.slice(0, -1)}x`, `${url.href}0`]) {
      assert.equal(await statusOf(new URL(wrong), {}, body), 403);
    }
    for (const foreign of ["http://example.test", "null", "http://127.0.0.1:1", `${origin}.example.test`, ""]) {
      assert.equal(await statusOf(url, { origin: foreign }, body), 403, foreign);
    }
    for (const host of [`example.test:${port}`, `localhost.example.test:${port}`, "localhost:x"]) {
      assert.equal(await statusOf(url, { host, origin: `http://${host}` }, body), 403, host);
    }
    assert.equal(await statusOf(url, { origin }, body && "allowed"), 200);
  }
  assert.equal(String(await peer.next()), "allowed");
  assert.equal(await statusOf(inspector.url, { host: "localhost:9000", origin: "http://localhost:9000" }), 200);
});

test("each run has its own token, and listens on 127.0.0.1 alone", async (t) => {
  const [first, second] = [await Inspector.start(t), await Inspector.start(t)];
  assert.match(first.url.search, /^\?token=[0-9a-f]{32}$/);
  assert.notEqual(first.url.search, second.url.search);
  // The port would be taken here too if the server listened on every address.
  const neighbour = createServer().listen(Number(first.url.port), "127.0.0.2");
  t.after(() => neighbour.close());
  await once(neighbour, "listening");
});

test("a port in use is named", async (t) => {
  const { port } = (await Inspector.start(t)).url;
  await assert.rejects(Inspector.start(t, "loop:a", "--port", port), new RegExp(`port ${port}: .*--port`));
});

test("a schema reads as Windows saves it, and a faulty one is refused with its place", async (t) => {
  const file = join(scratchFolder(t), "classes.json");
  writeFileSync(file, '\ufeff{\r\n  "title": "Café",\r\n  "properties": { "n": { "default": 1.50 } }\r\n}', "utf16le");
  const setup = await (await Inspector.start(t, "loop:a", "--schema", file)).get<Setup>("/setup");
  assert.equal(exampleOf(new Classes(setup), "Café"), envelope("Café", '{"n":1.5}'));

  writeFileSync(file, '{"title":"A","properties":{\n"b":{"$ref":"#/$defs/Absent"}}}');
  await assert.rejects(Inspector.start(t, "loop:a", "--schema", file), /classes\.json:2:\d+: .*Absent/);
});

test("each class that can be built starts a form that the reader takes", async (t) => {
  const [inspector, classes] = await withSchema(
    t,
    `{"openapi":"3.1.0","components":{"schemas":{
      "Sensor":{"x-abstract":true,"required":["id"],"properties":{"id":{"type":"integer","minimum":1}}},
      "Lidar":{"allOf":[{"$ref":"#/components/schemas/Sensor"}],"x-version":3,
        "properties":{"serial":{"type":"integer","default":9007199254740993}}},
      "Rig":{"required":["eye","at","gear"],"properties":{"eye":{"$ref":"#/components/schemas/Sensor"},
        "at":{"type":"array","minItems":3,"maxItems":3,"items":{"type":"number"}},"gear":{"enum":["Drive","Park"]},
        "towed":{"anyOf":[{"type":"null"},{"$ref":"#/components/schemas/Rig"}]}}}}}}`,
  );
  await inspector.connect();
  assert.deepEqual(classes.names.sort(), ["Lidar", "Rig"]);
  assert.equal(exampleOf(classes, "Lidar"), envelope("Lidar", '{"$version":3,"id":1,"serial":9007199254740993}'));
  for (const name of classes.names) {
    assert.deepEqual((await send(inspector, exampleOf(classes, name))).verdict, { checked: true, misfit: null });
  }
});

test("a message with no envelope is checked as its form's class, or as the schema's root", async (t) => {
  const fields = '"properties":{"n":{"type":"integer","maximum":9,"default":1}}';
  for (const [schema, name, parameter] of [
    [`{"$defs":{"É":{${fields}},"Other":{"properties":{}}}}`, "É", "&class=c389"],
    [`{"type":"object",${fields}}`, untitled, ""],
  ] as const) {
    const [inspector, classes] = await withSchema(t, schema, "tcp-listen://:0?frame=size4&envelope=never");
    const peer = await inspector.connect();
    const { verdict, sent } = await send(inspector, '{ "n": 10 }', parameter);
    assert.deepEqual([verdict.misfit?.path, verdict.misfit?.column, sent], ["n", 6, []]);
    await send(inspector, exampleOf(classes, name), parameter);
    assert.equal(String(await peer.next()), '{"n":1}');
  }
});

test("a schema's own tag is in its forms, with a choice of subclass, and is checked", async (t) => {
  const kind = (name: string, field: string): string =>
    `"${name}":{"required":["kind"],"properties":{"kind":{"const":"${name.toLowerCase()}"},"${field}":{"type":"integer","default":1}}}`;
  const [inspector, classes] = await withSchema(
    t,
    `{"$defs":{${kind("Circle", "r")},${kind("Square", "side")},"Draw":{"required":["shape"],"properties":{"shape":
      {"oneOf":[{"$ref":"#/$defs/Circle"},{"$ref":"#/$defs/Square"}],"discriminator":{"propertyName":"kind"}}}}}}`,
  );
  await inspector.connect();
  assert.deepEqual(
    classes
      .shapeOf("Draw")
      .field("shape")
      .alternatives.map(({ name }) => name),
    ["circle", "square"],
  );
  assert.equal(exampleOf(classes, "Draw"), envelope("Draw", '{"shape":{"kind":"circle","r":1}}'));
  assert.equal(exampleOf(classes, "square"), '{"kind":"square","side":1}');
  const { verdict } = await send(
    inspector,
    '{"kind":"square","side":"x"}',
    `&class=${Buffer.from("square").toString("hex")}`,
  );
  assert.equal(verdict.misfit?.path, "side");
});

test("a send whose time has passed sends nothing", async (t) => {
  const inspector = await Inspector.start(t);
  const peer = await inspector.connect();
  assert.deepEqual((await send(inspector, "1", `&by=${Date.now() - 1}`)).sent, []);
  assert.deepEqual((await send(inspector, "2", `&by=${Date.now() + 600_000}`)).sent, [peer.address]);
  assert.equal(String(await peer.next()), "2");
});

test("Ctrl-C leaves a whole recording, and ends with success", async (t) => {
  const recording = join(scratchFolder(t), "run.log");
  const inspector = await Inspector.start(t, "tcp-listen://:0", "--option", `record=${recording}`);
  (await inspector.connect()).send("[1]", "[2]");
  await updateOnceReceived(inspector, 2);
  inspector.process.kill("SIGINT");
  assert.deepEqual(await once(inspector.process, "exit"), [0, null]);
  assert.equal(execFileSync(waybill, ["recv", `replay:${recording}`, "--quiet"], { encoding: "utf8" }), "[1]\n[2]\n");
});

/** The texts that the server holds once it has done this. */
async function afterCommand(inspector: Inspector, command: string): Promise<string[]> {
  assert.equal(await statusOf(inspector.at(`/timeline?action=${command}`), {}, ""), 200);
  await eventually(async () => (await inspector.status()).timeline?.busy, false);
  return (await inspector.get<Update>("/update?after=0")).entries.map(({ text }) => text);
}

test("either format steps through messages of one time, and seeks across a long silence", async (t) => {
  const log = logFile(
    t,
    [0, 5, 5, 5, 9, 3_600_000].map((time, n) => [time, `[${n}]`]),
  );
  const mcap = log.replace(/log$/, "mcap");
  execFileSync(waybill, ["log", "cut", log, "-o", mcap], { stdio: "pipe" });
  for (const file of [log, mcap]) {
    const inspector = await Inspector.start(t, `replay:${file}`);
    const counts = [];
    for (const command of [
      "pause",
      "seek&amount=6",
      "back",
      "back",
      "forward",
      "back",
      "back",
      "back",
      "seek&amount=3000000",
      "forward",
      "forward",
      "back",
    ]) {
      const texts = await afterCommand(inspector, command);
      if (command !== "pause") counts.push(texts.at(-1));
    }
    assert.deepEqual(
      counts,
      [3, 2, 1, 2, 1, 0, 0, 4, 5, 5, 4].map((n) => `[${n}]`),
    );
  }
});

test("the timeline keeps to from=, to= and class=, and tells of a cut", async (t) => {
  const log = logFile(
    t,
    [0, 1, 2, 3, 4, 5].map((n) => [n * 1000, envelope(n === 3 ? "B" : "A", `{"n":${n}}`)]),
  );
  const part = await Inspector.start(t, `replay:${log}?from=1&to=5&class=A`);
  await afterCommand(part, "pause");
  assert.deepEqual(
    await afterCommand(part, "seek&amount=1e18"),
    [1, 2, 4].map((n) => envelope("A", `{"n":${n}}`)),
  );
  const { timeline } = await part.status();
  assert.deepEqual([timeline?.start, timeline?.end, timeline?.ended], [1000, 5000, true]);
  await assert.rejects(Inspector.start(t, `replay:${log}?sped=2`), /speed/);

  truncateSync(log, statSync(log).size - 3);
  const cut = await Inspector.start(t, `replay:${log}?speed=0`);
  await eventually(async () => (await cut.status()).link.state, "ended");
  const { entries } = await cut.get<Update>("/update?after=0");
  assert.deepEqual(
    entries.map(({ kind }) => kind),
    [...Array<string>(5).fill("received"), "error"],
  );
  cut.process.kill("SIGINT");
  assert.deepEqual(await once(cut.process, "exit"), [1, null]);
});

test("bad requests get an answer, and the server goes on", async (t) => {
  const inspector = await Inspector.start(t);
  assert.equal(await statusOf(inspector.at("/nothing")), 404);
  assert.equal(await statusOf(inspector.at("/update?after=-1")), 400);
  assert.equal(await statusOf(inspector.at("/send?format=text&peer=0")), 405);
  assert.equal(await statusOf(inspector.at("/send?format=text&peer=0"), { "content-length": 1e9 }, ""), 413);
  await once(connect(Number(inspector.url.port), "127.0.0.1").end("\0not HTTP\r\n\r\n").resume(), "close");
  assert.equal(await statusOf(inspector.url), 200);
});

test("a listener tells the page how to reach it", async (t) => {
  const inspector = await Inspector.start(t, "tcp-listen://:0?frame=lf&envelope=never");
  const { peer_address, envelope } = await inspector.get<Setup>("/setup");
  assert.match(peer_address, /^tcp:\/\/127\.0\.0\.1:\d+\?frame=lf$/);
  assert.equal(envelope, false);
});

test("messages are told apart as JSON, text and bytes", async (t) => {
  const inspector = await Inspector.start(t, "tcp-listen://:0?frame=size4&type=Plain");
  const peer = await inspector.connect();
  peer.send(`${envelope("Pose", "{}")}\0`, '{"a":nan}', "hello", "", '{"a":', Buffer.from([0xff, 0]), "\x01");
  const { entries, capture } = await updateOnceReceived(inspector, 7);
  assert.deepEqual(
    entries.slice(1).map(({ format, name, text, raw, problem }) => [format, name, raw || text, problem !== ""]),
    [
      ["json", "Pose", '{"Type":"Pose","Body":{}}\0', false],
      ["json", "Plain", '{"a":nan}', false],
      ["text", "", "hello", false],
      ["text", "", "", false],
      ["text", "", '{"a":', true],
      ["bytes", "", "ff00", false],
      ["bytes", "", "01", false],
    ],
  );
  assert.deepEqual(capture, { messages: 7, not_json: 5, forgotten: 0, errors: 1 });
});

test("JSON Lines are valid JSON, with strings, numbers and repeated keys as they came", async (t) => {
  const inspector = await Inspector.start(t);
  (await inspector.connect()).send('{ "a": 1.50, /* c */ "a": [ -nan(ind), inf, True, {}, ], "\\u00e9": "\t" }\0');
  await updateOnceReceived(inspector, 1);
  const lines = await (await fetch(inspector.at("/capture.jsonl"))).text();
  assert.equal(lines, '{"a":1.50,"a":["NaN","Infinity",true,{}],"\\u00e9":"\\t"}\n');
});

test("the capture keeps 100,000 entries, a rare class among them, and counts the rest", async (t) => {
  const inspector = await Inspector.start(t);
  const peer = await inspector.connect();
  peer.send(envelope("Rare", "{}"));
  for (let n = 0; n < 101_000; n += 1000) peer.send(...Array.from({ length: 1000 }, (_, index) => `[${n + index}]`));
  const { capture, entries, more } = await updateOnceReceived(inspector, 101_001);
  assert.equal(capture.forgotten, 1002);
  assert.deepEqual([entries.length, more, entries[1]?.name, entries[2]?.text], [20_000, true, "Rare", "[1002]"]);
  const lines = (await (await fetch(inspector.at("/capture.jsonl"))).text()).trimEnd().split("\n");
  assert.deepEqual([lines.length, lines[1], lines.at(-1)], [99_999, "[1002]", "[100999]"]);
});

test("long base64 is listed by its start, and the whole is there on request", async (t) => {
  const inspector = await Inspector.start(t);
  const [blob, prose, numbers] = ["QUJD".repeat(2000), "a b ".repeat(2000), `[${"1,".repeat(4000)}1]`];
  const message = (data: string, other: string): string =>
    `{"a":"${data}","b":"${other}","c":"${prose}","d":${numbers}}`;
  const whole = message(blob, `\\/9j\\/${blob}`);
  (await inspector.connect()).send(whole);
  const [, entry] = (await updateOnceReceived(inspector, 1)).entries;
  assert.deepEqual(
    [entry?.extent, entry?.text],
    ["abridged", message(`${blob.slice(0, 48)}…`, `\\/9j\\/${blob.slice(0, 42)}…`)],
  );
  assert.equal(await (await fetch(inspector.at("/message?id=2"))).text(), whole);
  assert.equal(await statusOf(inspector.at("/message?id=3")), 410);
});

test("the capture keeps the newest 64 MiB, and a long message is cut between characters", async (t) => {
  const inspector = await Inspector.start(t);
  const peer = await inspector.connect();
  const message = "€".repeat(2000) + "a".repeat(9e6 - 6000);
  for (let n = 0; n < 9; n++) peer.send(message);
  const { capture, entries } = await updateOnceReceived(inspector, 9);
  assert.deepEqual([capture.messages, capture.forgotten], [7, 2]);
  assert.deepEqual(
    entries.slice(1).map(({ extent, size, text }) => [extent, size, text]),
    Array(7).fill(["start", 9e6, "€".repeat(1365)]),
  );
});
