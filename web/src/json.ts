// JSON as it was written. `JSON.parse` would round 64-bit integers, respell numbers, reorder keys that look like
// indexes and drop repeated ones. Like the library, this takes comments, trailing commas and words such as `nan`.

export interface Scalar {
  kind: "number" | "string" | "boolean" | "null";
  /** The literal, with a string's quotes and escapes. */
  text: string;
}
export interface JsonArray {
  kind: "array";
  items: Json[];
}
export interface JsonObject {
  kind: "object";
  members: [key: string, value: Json][];
}
export type Json = Scalar | JsonArray | JsonObject;

export type Step = string | number;
export type Path = readonly Step[];

const mostDepth = 1000;
const blank = /(?:[ \t\r\n\0\ufeff]+|\/\/.*|\/\*[^]*?\*\/)*/y;
const numberLiteral = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?|[+-]?(?:nan(?:\(\w*\))?|inf(?:inity)?)/iy;
const word = /true|false|null|none/iy;

class Parser {
  private at = 0;

  constructor(private readonly text: string) {}

  document(): Json {
    const value = this.value(0);
    if (this.peek() !== undefined) this.fail("the end");
    return value;
  }

  private fail(expected: string): never {
    const lines = this.text.slice(0, this.at).split("\n");
    throw new Error(`Line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: expected ${expected}.`);
  }

  private take(pattern: RegExp): string | undefined {
    const start = (pattern.lastIndex = this.at);
    if (!pattern.test(this.text)) return undefined;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  private peek(): string | undefined {
    const code = this.text.charCodeAt(this.at);
    if (code <= 0x20 || code === 0x2f || code === 0xfeff) this.take(blank);
    return this.text[this.at];
  }

  private skip(character: string): boolean {
    const found = this.peek() === character;
    if (found) this.at++;
    return found;
  }

  private string(): string {
    if (this.peek() !== '"') this.fail("a key in double quotes");
    const start = this.at++;
    for (; this.text[this.at] !== '"'; this.at++) {
      if (!(this.text.charCodeAt(this.at) >= 0x20 || this.text[this.at] === "\t")) this.fail("a closing quote");
      if (this.text[this.at] !== "\\") continue;
      if (!/^(["\\/bfnrt]|u[0-9a-fA-F]{4})/.test(this.text.slice(++this.at, this.at + 5))) this.fail("an escape");
    }
    return this.text.slice(start, ++this.at);
  }

  private list<Item>(closer: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.skip(closer)) {
      items.push(item());
      if (!this.skip(",") && this.peek() !== closer) this.fail(`"," or "${closer}"`);
    }
    return items;
  }

  private member(depth: number): [string, Json] {
    const key = unquoted(this.string());
    if (!this.skip(":")) this.fail('":"');
    return [key, this.value(depth)];
  }

  private value(depth: number): Json {
    if (depth > mostDepth) this.fail(`at most ${mostDepth} levels`);
    if (this.peek() === '"') return { kind: "string", text: this.string() };
    if (this.skip("{")) return { kind: "object", members: this.list("}", () => this.member(depth + 1)) };
    if (this.skip("[")) return { kind: "array", items: this.list("]", () => this.value(depth + 1)) };
    const number = this.take(numberLiteral);
    if (number !== undefined) return { kind: "number", text: number };
    const text = this.take(word) ?? this.fail("a value");
    return { kind: /^n/i.test(text) ? "null" : "boolean", text };
  }
}

/** Throws an error that names the line and column. */
export function parse(text: string): Json {
  return new Parser(text).document();
}

export function tryParse(text: string): Json | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

export function unquoted(literal: string): string {
  return literal.includes("\\") ? (JSON.parse(literal.replaceAll("\t", "\\t")) as string) : literal.slice(1, -1);
}

export function jsonString(text: string): Scalar {
  return { kind: "string", text: JSON.stringify(text) };
}

/** Compact, or on many lines if there is an `indent`. */
export function write(value: Json, indent = "", margin = "\n"): string {
  if ("text" in value) return value.text;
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
