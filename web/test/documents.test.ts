// The parts of the page that need no browser.
import assert from "node:assert/strict";
import { test } from "node:test";

import type { Entry } from "../src/api";
import { changesBetween } from "../src/changes";
import { bodyOf, parse, pathText, write } from "../src/json";
import { Log } from "../src/log";
import { Schema, untitled } from "../src/schema";
import { Series } from "../src/series";
import { bytesOfHex, sizeText, visible } from "../src/words";

function entry(id: number, name: string, text = "{}"): Entry {
  return { id, name, text, time: id, kind: "received", format: "json", peer: "", size: 0, cut: false, problem: "" };
}

test("JSON keeps the text of numbers and strings, and the order and repeats of keys", () => {
  const text = String.raw`{"b":18446744073709551615,"2":1.50,"1":-0,"b":[1E+2,"\u00e9\n"],"__proto__":{},"":null}`;
  assert.equal(write(parse(text)), text);
  assert.equal(write(parse(write(parse(text), "  "))), text);
});

test("JSON may be written as Unreal and people write it", () => {
  assert.equal(write(parse('\ufeff{\r\n\t"a": [ -nan(ind), inf, ], // b\n /* c */ }\0')), '{"a":[-nan(ind),inf]}');
});

test("malformed JSON is refused with its place", () => {
  assert.throws(() => parse('{\n  "a": 1\n  "b": 2}'), /Line 3, column 3: expected "," or "}"/);
  for (const text of ["", "{", '"a', '"\\x"', "[1 2]", "01", "{a:1}", "[,]", "1 1", "[".repeat(1e5)]) {
    assert.throws(() => parse(text), /expected/, text.slice(0, 9));
  }
});

test("only an envelope is unwrapped", () => {
  assert.equal(write(bodyOf(parse('{"Body":{"a":1},"$id":"1","Type":"T"}'))), '{"a":1}');
  for (const text of ['{"Type":"T","Body":1}', '{"Type":1,"Body":{}}', '{"Type":"T","Body":{},"More":1}']) {
    assert.equal(write(bodyOf(parse(text))), text);
  }
});

test("changes are the innermost differences, to the last digit", () => {
  const before = parse('{"same":1,"id":9007199254740992,"list":[1,{"a":2},3],"gone":0,"kind":[]}');
  const after = parse('{"id":9007199254740993,"same":1,"list":[1,{"a":5}],"kind":{},"new":"x"}');
  const changes = changesBetween(before, after).map(
    (change) =>
      `${pathText(change.path)} ${change.before ? write(change.before) : "-"} ${change.after ? write(change.after) : "-"}`,
  );
  assert.deepEqual(changes, [
    "id 9007199254740992 9007199254740993",
    "list[1].a 2 5",
    "list[2] 3 -",
    "kind [] {}",
    'new - "x"',
    "gone 0 -",
  ]);
});

test("a schema's class has its bases' fields and its defaults, and may hold itself", () => {
  const schema = new Schema(
    parse(`{"title":"Root","type":"object","properties":{"self":{"$ref":"#"}},"$defs":{
      "Gear":{"enum":["Drive","Park"]},
      "Base":{"properties":{"serial":{"type":"integer","default":9007199254740993},"name":{"type":"string"}}},
      "Car":{"allOf":[{"$ref":"#/$defs/Base"}],"properties":{"name":{"default":"car"},"gear":{"$ref":"#/$defs/Gear"},
        "tags":{"type":"array"},"towed":{"anyOf":[{"type":"null"},{"$ref":"#/$defs/Car"}]}}}}}`),
  );
  const example = (name: string): string => write(schema.example(name) ?? parse("0"));
  assert.deepEqual([...schema.classes.keys()], ["Root", "Base", "Car"]);
  assert.equal(example("Root"), '{"self":null}');
  assert.equal(example("Car"), '{"serial":9007199254740993,"name":"car","gear":"Drive","tags":[],"towed":null}');
  assert.equal(schema.ruleFor("Car", ["towed", "gear"]).choices?.length, 2);
  assert.equal(schema.ruleFor("Car", ["serial"]).isInteger, true);
});

test("pointers and abstract classes are not offered, and a version is sent", () => {
  const schema = new Schema(
    parse(`{"components":{"schemas":{
      "Sensor":{"x-abstract":true,"properties":{"id":{"type":"integer","minimum":1}}},
      "Lidar":{"allOf":[{"$ref":"Sensor"}],"properties":{},"x-version":3},
      "SensorPointer":{"anyOf":[{"properties":{"Type":{"const":"Lidar"},"Body":{"$ref":"Lidar"}}},{"type":"null"}]},
      "Rig":{"properties":{"eye":{"$ref":"#/components/schemas/SensorPointer"}}}}}}`),
  );
  assert.deepEqual([...schema.classes.keys()], ["Lidar", "Rig"]);
  assert.equal(write(schema.example("Rig") ?? parse("0")), '{"eye":{"Type":"Lidar","Body":{"$version":3,"id":1}}}');
});

test("a root with fields and no title is offered too", () => {
  const schema = new Schema(parse('{"type":"object","properties":{"on":{"type":"boolean"}}}'));
  assert.equal(write(schema.example(untitled) ?? parse("0")), '{"on":false}');
});

test("a list has the least items that its schema allows, however many that asks for", () => {
  const list = (least: string): string => `{"type":"array","minItems":${least},"items":{"type":"integer","maximum":9}}`;
  const schema = new Schema(parse(`{"title":"A","properties":{"few":${list("3")},"many":${list("1e18")}}}`));
  assert.match(write(schema.example("A") ?? parse("0")), /^\{"few":\[0,0,0\],"many":\[[0,]{9,5000}\]\}$/);
  assert.deepEqual(schema.ruleFor("A", ["few", 1]).maximum, parse("9"));
});

test("the log is bounded in entries and in text, keeps a rare class, and counts what it lacks", () => {
  for (const [text, total, most] of [
    ["{}", 200_000, 32_000],
    ["x".repeat(1e6), 200, 40],
  ] as const) {
    const log = new Log();
    log.add([entry(1, "Rare")]);
    for (let id = 2; id <= total; id++) {
      log.add([entry(id, "Flood", text)]);
      assert.ok(log.entries.length <= most);
    }
    assert.equal(log.entries.length + log.discarded, total);
    assert.equal(log.entries.at(-1)?.id, total);
    if (text === "{}") assert.equal(log.entries[0]?.name, "Rare");
    log.add([entry(total + 8, "Flood")]);
    assert.equal(log.skipped, 7);
  }
});

test("a thinned series keeps its spikes", () => {
  const series = new Series(entry(1, "Pose"), ["x"], 0);
  for (let n = 0; n < 50_000; n++) series.add(n, parse(`{"x":${n === 31_234 ? 99 : n === 777 ? -99 : n % 2}}`));
  const [times, values] = series.points(0, 50, 100);
  assert.ok(times.length <= 202);
  assert.ok(times.every((time, index) => time > (times[index - 1] ?? -1)));
  assert.deepEqual([Math.min(...values), Math.max(...values)], [-99, 99]);
});

test("words", () => {
  assert.equal(visible("a\u202eb\0\n"), "a\\u202eb\\u0000\n");
  assert.deepEqual([0, 999, 1000, 999_999].map(sizeText), ["0 B", "999 B", "1.0 kB", "1.0 MB"]);
  assert.deepEqual([...bytesOfHex("00 Ff\n10")], [0, 255, 16]);
  assert.throws(() => bytesOfHex("0g"), /"g" is not/);
  assert.throws(() => bytesOfHex("012"), /left over/);
});
