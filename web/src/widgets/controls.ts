import { button, element, icon, type Child } from "./dom";

/** A row of tabs. The arrow keys move between them. */
export class Tabs<Name extends string> {
  readonly root: HTMLElement;
  private readonly buttons = new Map<Name, HTMLButtonElement>();

  constructor(label: string, names: readonly Name[], choose: (name: Name) => void) {
    for (const name of names) {
      this.buttons.set(
        name,
        button({ role: "tab" }, () => choose(name), name),
      );
    }
    this.root = element("div", { class: "tabs", role: "tablist", "aria-label": label }, ...this.buttons.values());
    this.root.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (step === undefined) return;
      const usable = [...this.buttons.values()].filter((tab) => !tab.disabled);
      const next = usable.at((usable.indexOf(event.target as HTMLButtonElement) + step) % usable.length);
      next?.focus();
      next?.click();
    });
  }

  show(chosen: Name, isUsable: (name: Name) => boolean = () => true): void {
    for (const [name, tab] of this.buttons) {
      tab.setAttribute("aria-selected", String(name === chosen));
      tab.tabIndex = name === chosen ? 0 : -1;
      tab.disabled = !isUsable(name);
    }
  }
}

/** A button that opens `content` below it, until Escape or a click elsewhere. */
export function dropdown(content: HTMLElement, ...label: Child[]): HTMLDetailsElement {
  const summary = element("summary", "button", ...label, icon("down"));
  const root = element("details", "dropdown", summary, content);
  document.addEventListener("pointerdown", (event) => {
    if (!root.contains(event.target as Node)) root.open = false;
  });
  root.addEventListener("focusout", (event) => {
    if (event.relatedTarget && !root.contains(event.relatedTarget as Node)) root.open = false;
  });
  root.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !root.open) return;
    event.stopPropagation();
    root.open = false;
    summary.focus();
  });
  return root;
}
