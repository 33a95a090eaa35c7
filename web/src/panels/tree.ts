// A folding tree. Children are made when their parent opens, a page at a time.
import { bodyOf, childrenOf, pathText, stringAt, write, type Json } from "../data/json";
import { numbersOf, type Path, type Step } from "../data/scan";
import { count, plural, readable, shortened, visible } from "../data/words";
import { curveOf } from "../widgets/curve";
import { button, element, fill, icon, paged, type Child } from "../widgets/dom";

const rowsOpenAtFirst = 150;
const childrenPerPage = 100;
/** Of a string, and of one with no spaces, which is probably base64. */
const mostCharacters = { prose: 2000, word: 48, onRequest: 200_000 };
/** A list of more numbers than this is folded, and drawn. */
const mostNumbersUnfolded = 16;
const mostCurves = 12;

export interface Plotter {
  /** The colour of this number's line, if it is plotted. */
  colourOf(path: Path): number | undefined;
  toggle(path: Path): void;
}

/** Whether the user left the branch at a place open. */
export interface Folds {
  get(place: string): boolean | undefined;
  set(place: string, open: boolean): void;
}

function literal(value: Json): HTMLElement {
  const text = write(value);
  const upTo = (most: number): string => visible(shortened(readable(text.slice(0, most * 6 + 1)), most));
  const shown = element("span", `literal ${value.kind}`, upTo(mostCharacters.prose));
  if (!shown.textContent.endsWith("…")) return shown;
  const isWord = /^"[\w+/\\=-]{200}/.test(text);
  const more = button(
    "link",
    () => fill(shown, upTo(mostCharacters.onRequest)),
    `${count(text.length - 2)} characters`,
  );
  fill(shown, upTo(isWord ? mostCharacters.word : mostCharacters.prose), " ", more);
  return shown;
}

/** Null and `"NaN"` are how most programs write a number that is missing. */
function longNumbersOf(value: Json): Float64Array | undefined {
  if (value.kind !== "array") return undefined;
  if (value.flat) return /\d/.test(value.flat) ? numbersOf(value.flat) : undefined;
  const isNumeric = (item: Json): boolean =>
    item.kind === "number" || ("text" in item && /^(null|"(NaN|-?Infinity)")$/.test(item.text));
  if (value.items.length <= mostNumbersUnfolded || !value.items.every(isNumeric)) return undefined;
  return Float64Array.from(value.items, (item) => Number(write(item)));
}

function sizeOf(value: Json): number {
  return value.kind === "array" ? value.items.length : value.kind === "object" ? value.members.length : 0;
}

function outline(value: Json, size: number): string {
  const name = bodyOf(value) === value ? undefined : stringAt(value, "Type");
  return visible(name ?? plural(size, value.kind === "array" ? "item" : "field"));
}

export class Tree {
  readonly root = element("div", "tree");
  private readonly numbers: [Path, HTMLElement][] = [];
  private rowsLeft = rowsOpenAtFirst;
  private curvesLeft = mostCurves;

  constructor(
    value: Json,
    private readonly plotter: Plotter,
    private readonly folds: Folds,
  ) {
    if (!longNumbersOf(value) && sizeOf(value) > 0) this.addChildren(this.root, value, []);
    else this.root.append(this.node(undefined, value, []));
  }

  /** Shows which numbers are plotted. */
  refresh(): void {
    for (const [path, control] of this.numbers) this.markNumber(path, control);
  }

  private addChildren(parent: HTMLElement, value: Json, path: Path): void {
    const slice = (from: number, to: number): [Step, Json][] =>
      value.kind === "array"
        ? value.items.slice(from, to).map((item, n) => [from + n, item])
        : childrenOf(value).slice(from, to);
    this.rowsLeft -= sizeOf(value);
    paged(parent, sizeOf(value), childrenPerPage, value.kind === "array" ? "items" : "fields", (from, to) =>
      slice(from, to).map(([step, child]) => this.node(step, child, [...path, step])),
    );
  }

  private node(step: Step | undefined, value: Json, path: Path): HTMLElement {
    const key: Child =
      step !== undefined && element("span", typeof step === "number" ? "key index" : "key", visible(String(step)));
    const numbers = longNumbersOf(value);
    const size = numbers?.length ?? sizeOf(value);
    if (size === 0) {
      return element("div", "leaf", key, value.kind === "number" ? this.number(value, path) : literal(value));
    }

    const place = JSON.stringify(path);
    const children = element("div", "children");
    const words = element("span", "outline", numbers ? plural(size, "number") : outline(value, size));
    const summary = element("summary", { "data-place": place }, icon("down"), key, words);
    const branch = element("details", {}, summary, children);
    const curve = element("div");
    const populate = (isOpen: boolean): void => {
      if (isOpen && !children.hasChildNodes()) this.addChildren(children, value, path);
      if (numbers && !curve.hasChildNodes() && (isOpen || this.curvesLeft-- > 0)) curve.append(curveOf(numbers));
    };
    summary.addEventListener("click", () => {
      this.folds.set(place, !branch.open);
      populate(!branch.open);
    });
    branch.open = this.folds.get(place) ?? (!numbers && size <= this.rowsLeft);
    populate(branch.open);
    if (numbers) summary.append(curve);
    return branch;
  }

  private number(value: Json, path: Path): HTMLElement {
    const attributes = { title: `Plot ${pathText(path) || "this number"}`, "data-place": JSON.stringify(path) };
    const control = button(attributes, () => this.plotter.toggle(path), literal(value), icon("plot"));
    this.numbers.push([path, control]);
    this.markNumber(path, control);
    return control;
  }

  private markNumber(path: Path, control: HTMLElement): void {
    const colour = this.plotter.colourOf(path);
    control.className = colour === undefined ? "plottable" : `plottable colour-${colour}`;
    control.setAttribute("aria-pressed", String(colour !== undefined));
  }
}
