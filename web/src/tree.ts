// A folding tree. Children are made when their parent opens, a page at a time.
import { button, element, icon, paged, type Child } from "./dom";
import { bodyOf, childrenOf, pathText, stringAt, write, type Json, type Path, type Step } from "./json";
import { plural, shortened, visible } from "./words";

const rowsOpenAtFirst = 150;
const childrenPerPage = 100;
const mostCharacters = 2000;

export interface Plotter {
  /** The colour of this number's line, if it is plotted. */
  colourOf(path: Path): number | undefined;
  toggle(path: Path): void;
}

/** A value on one line, coloured by its kind. */
export function literal(value: Json, most = mostCharacters): HTMLElement {
  return element("span", `literal ${value.kind}`, visible(shortened(write(value), most)));
}

function outline(value: Json): string {
  const name = bodyOf(value) === value ? undefined : stringAt(value, "Type");
  return visible(name ?? plural(childrenOf(value).length, value.kind === "array" ? "item" : "field"));
}

export class Tree {
  readonly root = element("div", "tree");
  private readonly numbers: [Path, HTMLElement][] = [];
  private rowsLeft = rowsOpenAtFirst;

  constructor(
    value: Json,
    private readonly plotter: Plotter,
  ) {
    if (childrenOf(value).length > 0) this.addChildren(this.root, value, []);
    else this.root.append(this.node(undefined, value, []));
  }

  /** Shows which numbers are plotted. */
  refresh(): void {
    for (const [path, control] of this.numbers) this.markNumber(path, control);
  }

  private addChildren(parent: HTMLElement, value: Json, path: Path): void {
    const children = childrenOf(value);
    this.rowsLeft -= children.length;
    paged(parent, children.length, childrenPerPage, value.kind === "array" ? "items" : "fields", (from, to) =>
      children.slice(from, to).map(([step, child]) => this.node(step, child, [...path, step])),
    );
  }

  private node(step: Step | undefined, value: Json, path: Path): HTMLElement {
    const key: Child =
      step !== undefined && element("span", typeof step === "number" ? "key index" : "key", visible(String(step)));
    const size = childrenOf(value).length;
    if (size === 0)
      return element("div", "leaf", key, value.kind === "number" ? this.number(value, path) : literal(value));

    const children = element("div", "children");
    const summary = element("summary", {}, icon("down"), key, element("span", "outline", outline(value)));
    const branch = element("details", {}, summary, children);
    const populate = (): void => {
      if (branch.open && !children.hasChildNodes()) this.addChildren(children, value, path);
    };
    branch.open = size <= this.rowsLeft;
    branch.addEventListener("toggle", populate);
    populate();
    return branch;
  }

  private number(value: Json, path: Path): HTMLElement {
    const title = `Plot ${pathText(path) || "this number"}`;
    const control = button({ title }, () => this.plotter.toggle(path), literal(value), icon("plot"));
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
