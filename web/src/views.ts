// A message as text, as bytes, and as what changed.
import type { Entry } from "./api";
import { changesBetween, type Change } from "./changes";
import { element, paged } from "./dom";
import { pathText, type Json } from "./json";
import { contentOf } from "./log";
import { literal } from "./tree";
import { bytesOfHex, clock, hexOfBytes, plural, spacedHex, visible } from "./words";

const bytesPerLine = 16;

function bytesOf(entry: Entry): Uint8Array {
  return entry.format === "bytes" ? bytesOfHex(entry.text) : new TextEncoder().encode(entry.text);
}

export function rawView(entry: Entry): HTMLElement {
  const text = entry.format === "bytes" ? new TextDecoder().decode(bytesOf(entry)) : entry.text;
  const view = element("pre", "raw");
  paged(view, text.length, 50_000, "characters", (from, to) => [new Text(visible(text.slice(from, to)))]);
  return view;
}

function hexLine(bytes: Uint8Array, offset: number): HTMLElement {
  const line = bytes.subarray(offset, offset + bytesPerLine);
  const characters = Array.from(line, (byte) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : "·"));
  return element(
    "div",
    {},
    element("span", "offset", offset.toString(16).padStart(6, "0")),
    element("span", "digits", spacedHex(hexOfBytes(line))),
    element("span", "characters", characters.join("")),
  );
}

export function hexView(entry: Entry): HTMLElement {
  const bytes = bytesOf(entry);
  const view = element("div", "hex");
  paged(view, bytes.length, 256 * bytesPerLine, "bytes", (from, to) =>
    Array.from({ length: Math.ceil((to - from) / bytesPerLine) }, (_, n) => hexLine(bytes, from + n * bytesPerLine)),
  );
  return view;
}

function changeRow({ path, before, after }: Change): HTMLElement {
  const side = (name: string, value: Json | undefined): HTMLElement =>
    element("td", {}, value ? element("span", name, literal(value, 200)) : element("span", "absent", "absent"));
  const field = element("td", "key", visible(pathText(path)) || "(whole message)");
  return element("tr", {}, field, side("before", before), side("after", after));
}

export function changesView(content: Json, previous: Entry | undefined): HTMLElement {
  const before = previous && contentOf(previous);
  if (!before) return element("p", "remark", "The list holds no earlier message of this class to compare with.");
  const changes = changesBetween(before, content);
  const since = `since the last of this class, at ${clock(previous.time)}.`;
  if (changes.length === 0) return element("p", "remark", `Nothing changed ${since}`);

  const rows = element("tbody");
  paged(rows, changes.length, 200, "changes", (from, to) => changes.slice(from, to).map(changeRow));
  const head = element("tr", {}, ...["Field", "Before", "Now"].map((title) => element("th", {}, title)));
  return element(
    "div",
    "changes",
    element("p", "remark", `${plural(changes.length, "change")} ${since}`),
    element("table", {}, element("thead", {}, head), rows),
  );
}
