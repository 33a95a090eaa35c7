// Finds values in JSON without building anything. The server has read the text, and put it on one line with no
// spaces or comments, so nothing here judges it.

export type Step = string | number;
export type Path = readonly Step[];

const structure = /["[\]{}]/g;
const delimiter = /[,\]}]/g;

/** Where the pattern next matches, or the end. */
function nextOf(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex - 1 : text.length;
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

/** The end of the value that starts there. */
export function endOf(text: string, start: number): number {
  if (text[start] === '"') return endOfString(text, start);
  if (text[start] !== "[" && text[start] !== "{") return nextOf(delimiter, text, start);
  let [at, depth] = [start, 0];
  do {
    at = nextOf(structure, text, at);
    if (text[at] === '"') at = endOfString(text, at);
    else depth += "[{".includes(text[at++] ?? "]") ? 1 : -1;
  } while (depth > 0 && at < text.length);
  return at;
}

/** The end of the list that starts there, if it holds no string, list or object. */
export function endOfFlatList(text: string, start: number): number | undefined {
  const at = nextOf(structure, text, start + 1);
  return text[start] === "[" && text[at] === "]" ? at + 1 : undefined;
}

export function unquoted(literal: string): string {
  return literal.includes("\\") ? (JSON.parse(literal) as string) : literal.slice(1, -1);
}

/** Each of an object's keys with the text of its value. A repeated key takes its last. Anything else has none. */
export function membersOf(text: string | undefined): Map<string, string> {
  const members = new Map<string, string>();
  for (let at = 1; text?.[0] === "{" && text[at] === '"';) {
    const colon = endOfString(text, at);
    const end = endOf(text, colon + 1);
    members.set(unquoted(text.slice(at, colon)), text.slice(colon + 1, end));
    at = end + 1;
  }
  return members;
}

/** The texts of a list's first `most` items. */
export function itemsOf(text: string, most = Infinity): string[] {
  const items: string[] = [];
  for (let at = 1; text[0] === "[" && at < text.length - 1 && items.length < most;) {
    const end = endOf(text, at);
    items.push(text.slice(at, end));
    at = end + 1;
  }
  return items;
}

/** The body of an envelope, or else the value itself. */
export function bodyText(text: string): string {
  if (!/^\{"(Type|Body|\$id)":/.test(text)) return text;
  const members = membersOf(text);
  const body = members.get("Body");
  const isEnvelope = members.get("Type")?.startsWith('"') && members.size === (members.has("$id") ? 3 : 2);
  return isEnvelope && body?.startsWith("{") ? body : text;
}

/** Looks up several paths in one text, and goes through each object on their way only once. */
export class Finder {
  private members: Map<string, string> | undefined;
  private readonly children = new Map<Step, Finder>();

  constructor(readonly text: string) {}

  /** What is inside a null is null too. */
  find(path: Path): string | undefined {
    const [step, ...rest] = path;
    if (step === undefined || this.text === "null") return this.text;
    let child = this.children.get(step);
    if (!child) {
      const text =
        typeof step === "number"
          ? itemsOf(this.text, step + 1)[step]
          : (this.members ??= membersOf(this.text)).get(step);
      if (text === undefined) return undefined;
      this.children.set(step, (child = new Finder(text)));
    }
    return child.find(rest);
  }
}

/** The items of a list that `endOfFlatList` takes. Any that is no number is NaN. */
export function numbersOf(list: string): Float64Array {
  let count = list.length > 2 ? 1 : 0;
  for (let at = list.length; at-- > 0;) if (list.charCodeAt(at) === 0x2c) count++;
  const numbers = new Float64Array(count);
  for (let [index, at] = [0, 1]; index < count; index++) {
    // Most long lists are of small whole numbers, which need no substring.
    const start = at;
    let whole = 0;
    for (let digit; (digit = list.charCodeAt(at) - 0x30) >= 0 && digit <= 9; at++) whole = whole * 10 + digit;
    const isWhole = at - start < 10 && list.charCodeAt(at) === 0x2c;
    if (!isWhole) at = nextOf(delimiter, list, at);
    numbers[index] = isWhole ? whole : Number(list.slice(start, at));
    at++;
  }
  return numbers;
}
