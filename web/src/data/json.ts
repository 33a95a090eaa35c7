// JSON as it was written. `JSON.parse` would round 64-bit integers, respell numbers, reorder keys that look like
// indexes and drop repeated ones. It takes only text that the server has read: see scan.ts.
import { endOf, endOfFlatList, itemsOf, unquoted, type Path, type Step } from "./scan";

export interface Scalar {
  kind: "number" | "string" | "boolean" | "null";
  /** The literal, with a string's quotes and escapes. */
  text: string;
}
export interface JsonArray {
  kind: "array";
  readonly items: Json[];
  /** The text of a very long list of plain values. Its items are made only when asked for, and must not change. */
  flat?: string;
}
export type Member = [key: string, value: Json];
export interface JsonObject {
  kind: "object";
  members: Member[];
}
export type Json = Scalar | JsonArray | JsonObject;

const leastFlatText = 20_000;
const kindByInitial: Record<string, Scalar["kind"] | undefined> = { '"': "string", t: "boolean", f: "boolean" };

function scalarOf(text: string): Scalar {
  return { kind: text === "null" ? "null" : (kindByInitial[text.charAt(0)] ?? "number"), text };
}

function flatArray(flat: string): JsonArray {
  let items: Json[] | undefined;
  return {
    kind: "array",
    flat,
    get items() {
      return (items ??= itemsOf(flat).map(scalarOf));
    },
  };
}

export function parse(text: string): Json {
  let at = 0;
  const take = (end: number): string => text.slice(at, (at = end));
  const list = <Item>(closer: string, item: () => Item): Item[] => {
    const items: Item[] = [];
    // Each turn steps over the opening bracket or a comma.
    while (at < text.length && text[at] !== closer && text[++at] !== closer) items.push(item());
    at++;
    return items;
  };
  const member = (): Member => {
    const key = unquoted(take(endOf(text, at)));
    at++;
    return [key, value()];
  };
  const value = (): Json => {
    if (text[at] === "{") return { kind: "object", members: list("}", member) };
    if (text[at] !== "[") return scalarOf(take(endOf(text, at)));
    const end = endOfFlatList(text, at) ?? at;
    return end - at > leastFlatText ? flatArray(take(end)) : { kind: "array", items: list("]", value) };
  };
  return value();
}

export function jsonString(text: string): Scalar {
  return { kind: "string", text: JSON.stringify(text) };
}

/** Compact, or on many lines if there is an `indent`. */
export function write(value: Json, indent = "", margin = "\n"): string {
  if ("text" in value) return value.text;
  if (value.kind === "array" && value.flat) return value.flat;
  const inner = margin + indent;
  const parts =
    value.kind === "array"
      ? value.items.map((item) => write(item, indent, inner))
      : value.members.map(([key, item]) => `${JSON.stringify(key)}:${indent && " "}${write(item, indent, inner)}`);
  const body = indent && parts.length > 0 ? inner + parts.join(`,${inner}`) + margin : parts.join(",");
  return value.kind === "array" ? `[${body}]` : `{${body}}`;
}

export function childrenOf(value: Json | undefined): [Step, Json][] {
  if (value?.kind === "array") return [...value.items.entries()];
  return value?.kind === "object" ? value.members : [];
}

/** A repeated key takes its last value. */
export function at(value: Json | undefined, ...path: Path): Json | undefined {
  for (const step of path) {
    if (value?.kind === "array" && typeof step === "number") value = value.items[step];
    else if (value?.kind === "object") value = value.members.findLast(([key]) => key === step)?.[1];
    else return undefined;
  }
  return value;
}

export function stringAt(value: Json | undefined, ...path: Path): string | undefined {
  const found = at(value, ...path);
  return found?.kind === "string" ? unquoted(found.text) : undefined;
}

/** The values that enclose this offset of the compact text, outermost first. A key counts as part of its value. */
export function valuesAround(value: Json, offset: number): Json[] {
  let start = 1;
  for (const [step, child] of childrenOf(value)) {
    const inside = start + (typeof step === "string" ? JSON.stringify(step).length + 1 : 0);
    const end = inside + write(child).length;
    if (offset >= start && offset < end) return [value, ...valuesAround(child, offset - inside)];
    start = end + 1;
  }
  return [value];
}

/** Such as `joints[2].angle`. */
export function pathText(path: Path): string {
  return path.map((step, index) => (typeof step === "number" ? `[${step}]` : index > 0 ? `.${step}` : step)).join("");
}

/** The body of an envelope, or else the value itself. */
export function bodyOf(value: Json): Json {
  const body = at(value, "Body");
  const isEnvelope =
    body?.kind === "object" &&
    stringAt(value, "Type") !== undefined &&
    childrenOf(value).every(([key]) => key === "Type" || key === "Body" || key === "$id");
  return isEnvelope ? body : value;
}
