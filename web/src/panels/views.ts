// A message as text, as bytes, and as what changed.
import { changesBetween, excerptsOf, mostChanges, type Change } from "../data/changes";
import type { Entry } from "../data/entry";
import { parse, pathText, type Json } from "../data/json";
import { bodyText } from "../data/scan";
import { wholeJson } from "../data/whole";
import { clock, hexOfBytes, plural, spacedHex, visible } from "../data/words";
import { element, paged } from "../widgets/dom";

const bytesPerLine = 16;

export function rawView(bytes: Uint8Array): HTMLElement {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const view = element("pre", "raw");
  paged(view, bytes.length, 50_000, "bytes", (from, to) => [
    element("span", {}, visible(decoder.decode(bytes.subarray(from, to), { stream: to < bytes.length }))),
  ]);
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

export function hexView(bytes: Uint8Array): HTMLElement {
  const view = element("div", "hex");
  paged(view, bytes.length, 128 * bytesPerLine, "bytes", (from, to) =>
    Array.from({ length: Math.ceil((to - from) / bytesPerLine) }, (_, n) => hexLine(bytes, from + n * bytesPerLine)),
  );
  return view;
}

function changeRow(change: Change): HTMLElement {
  const side = (name: string, text: string | undefined): HTMLElement =>
    element("td", {}, text ? element("span", name, visible(text)) : element("span", "absent", "absent"));
  const field = element("td", "key", visible(pathText(change.path)) || "(whole message)");
  const [before, after] = excerptsOf(change);
  return element("tr", {}, field, side("before", before), side("after", after));
}

export async function changesView(entry: Entry, previous: Entry | undefined): Promise<HTMLElement> {
  if (!previous) return element("p", "remark", "The list holds no earlier message of this class and peer.");
  const contentOf = async (one: Entry): Promise<Json> => parse(bodyText(await wholeJson(one)));
  const changes = changesBetween(await contentOf(previous), await contentOf(entry));
  const peer = previous.peer === entry.peer ? "" : ` from ${visible(previous.peer)}, which has left,`;
  const since = `since the last of this class${peer || ","} at ${clock(previous.time)}.`;
  if (changes.length === 0) return element("p", "remark", `Nothing changed ${since}`);

  const rows = element("tbody");
  paged(rows, changes.length, 200, "changes", (from, to) => changes.slice(from, to).map(changeRow));
  const head = element("tr", {}, ...["Field", "Before", "Now"].map((title) => element("th", {}, title)));
  return element(
    "div",
    "changes",
    element(
      "p",
      "remark",
      `${changes.length < mostChanges ? "" : "The first "}${plural(changes.length, "change")} ${since}`,
    ),
    element("table", {}, element("thead", {}, head), rows),
  );
}
