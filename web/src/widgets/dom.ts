// The only way that this page makes elements. Strings become text nodes, so content is never read as markup.
import { visible } from "../data/words";

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string>;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  classOrAttributes: string | Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  const attributes = typeof classOrAttributes === "string" ? { class: classOrAttributes } : classOrAttributes;
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  fill(made, ...children);
  return made;
}

const rightToLeft = "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}]";
/** It ends where a JSON string or a step of a path does. */
const rightToLeftRun = new RegExp(`(${rightToLeft}(?:(?:[^"\\n.[·]|\\. ){0,40}?${rightToLeft})*)`, "u");

/** Arabic and Hebrew read from the right, but must not take the keys and numbers around them along. */
function isolated(text: string): Node | string {
  const parts = text.split(rightToLeftRun);
  if (parts.length === 1) return text;
  const whole = document.createElement("span");
  parts.forEach((part, n) => (n % 2 ? whole.appendChild(document.createElement("bdi")) : whole).append(part));
  return whole;
}

export function fill(parent: Element, ...children: Child[]): void {
  const present = children.filter((child) => child !== false && child !== undefined);
  parent.replaceChildren(...present.map((child) => (typeof child === "string" ? isolated(child) : child)));
}

/** Leaves equal text alone, so that a selection in it survives. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) fill(target, text);
}

/** Someone's name for a thing. Without room, it loses its middle, since long names often differ only at the end. */
export function squeezed(name: string): HTMLElement {
  const text = visible(name);
  const lastWords = /^(.{8,})([A-Z.[][ -~]{4,15})$/u.exec(text) ?? /^(.{12,})([ -~]{8})$/u.exec(text);
  const [, head = text, tail = ""] = lastWords ?? [];
  return element("span", { class: "squeezed", title: text }, element("span", {}, head), element("span", {}, tail));
}

/** Returns a function that refills `parent` only when its key differs from the last one. */
export function filler(parent: Element): (key: unknown, make: () => Child[]) => void {
  let shown: string | undefined;
  return (key, make) => {
    const wanted = JSON.stringify([key]);
    if (wanted !== shown) fill(parent, ...make());
    shown = wanted;
  };
}

export function button(attributes: string | Attributes, action: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element("button", attributes, ...children);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

const iconPaths = {
  logo: "M3.5 5l2 6L8 6.5l2.5 4.5 2-6",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M5 3.2v9.6L12.5 8z",
  search: "M7 11.5a4.5 4.5 0 100-9 4.5 4.5 0 000 9zM10.5 10.5l3 3",
  send: "M14 2L7 9M14 2L9.7 14 7 9 2 6.3z",
  download: "M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M3 13.5h10",
  theme: "M13.5 9.3A5.7 5.7 0 016.7 2.5a5.7 5.7 0 106.8 6.8z",
  close: "M4 4l8 8M12 4l-8 8",
  plus: "M8 3.5v9M3.5 8h9",
  edit: "M10.5 2.8l2.7 2.7-7.5 7.5-3.2.5.5-3.2z",
  down: "M4 6l4 4 4-4",
  plot: "M2 11l3.5-5 3.5 4 5-6",
  alert: "M8 14A6 6 0 108 2a6 6 0 000 12zM8 5v3.5M8 11v.1",
  back: "M4 3.5v9M12 3.5v9L6 8z",
  forward: "M12 3.5v9M4 3.5v9L10 8z",
  undo: "M5.5 3.5l-3 3 3 3M2.5 6.5H10a3 3 0 010 6H8",
  expand: "M9.5 2.5h4v4M13.5 2.5l-4 4M6.5 13.5h-4v-4M2.5 13.5l4-4",
  image: "M2.5 3h11v10h-11zM2.5 11l3.5-3.5 3 3 1.5-1.5 3 3M10.5 6v.1",
  inbox: "M2 9l2-5.5h8L14 9v3.5H2zM2 9h3.5l1 1.5h3l1-1.5H14",
};
export type IconName = keyof typeof iconPaths;

export function svgElement(tag: "svg" | "path", attributes: Attributes): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

export function icon(name: IconName): SVGElement {
  const svg = svgElement("svg", { viewBox: "0 0 16 16", "data-icon": name, "aria-hidden": "true" });
  svg.append(svgElement("path", { d: iconPaths[name] }));
  return svg;
}

export function iconButton(name: IconName, label: string, action: () => void): HTMLButtonElement {
  return button({ class: "quiet square", "aria-label": label, title: label }, action, icon(name));
}

export function notice(tone: "bad" | "warning", text: Child, ...actions: Child[]): HTMLElement {
  return element("div", `notice ${tone}`, icon("alert"), element("span", {}, text), ...actions);
}

/** Appends `total` items to `parent` a page at a time, with a button for the next page. */
export function paged(
  parent: Element,
  total: number,
  perPage: number,
  noun: string,
  make: (from: number, to: number) => Node[],
): void {
  const showFrom = (from: number): void => {
    const to = Math.min(total, from + perPage);
    parent.append(...make(from, to));
    if (to === total) return;
    const next = (): void => {
      more.remove();
      showFrom(to);
    };
    const more = button("more", next, `Show more (${(total - to).toLocaleString("en")} ${noun} left)`);
    parent.append(more);
  };
  showFrom(0);
}

/** Makes `select` offer these values and labels, keeping its choice if that is still offered. */
export function setOptions(select: HTMLSelectElement, options: [value: string, label: string][]): void {
  const same = ({ value, textContent }: HTMLOptionElement, index: number): boolean =>
    value === options[index]?.[0] && textContent === options[index][1];
  if (select.length === options.length && [...select.options].every(same)) return;
  const chosen = select.value;
  fill(select, ...options.map(([value, label]) => new Option(label, value, false, value === chosen)));
}
