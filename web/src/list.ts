// The live list. Only the rows in view exist as elements.
import type { Entry } from "./api";
import { button, element, fill, filler, icon, setOptions } from "./dom";
import type { Guidance } from "./guidance";
import { classOf, isError, isMessage, type Log } from "./log";
import { rowOf } from "./rows";
import { count, visible } from "./words";

const rowHeight = 28;
const spareRows = 4;
const everything = "*";
const errorsOnly = "!";

export class List {
  readonly root: HTMLElement;
  readonly search = element("input", { type: "search", placeholder: "Filter by text", "aria-label": "Filter by text" });
  readonly scroller = element("div", { class: "scroller", role: "listbox", "aria-label": "Messages", tabindex: "0" });
  /** The entries that pass the filter. */
  shown: Entry[] = [];

  private readonly classes = element("select", { "aria-label": "Filter by class" });
  private readonly pause = button("pause", () => this.togglePause());
  private readonly latest = button("latest primary", () => this.follow(), icon("down"), "Latest");
  private readonly rows = element("div", "rows");
  private readonly nothing = element("div", "empty");
  private readonly fillPause = filler(this.pause);
  private readonly fillNothing = filler(this.nothing);
  private drawn = new Map<Entry, HTMLElement>();
  private verdicts = new WeakMap<Entry, boolean>();
  private pattern: RegExp | undefined;
  private frozen: { entries: Entry[]; lastId: number } | undefined;
  private selected: Entry | undefined;
  private following = true;
  private ownScrollTop = 0;

  constructor(
    private readonly log: Log,
    private readonly guidance: Guidance,
    private readonly listeners: { select: (entry: Entry) => void; change: () => void },
  ) {
    const search = element("label", "search", icon("search"), this.search);
    const clear = button("quiet", () => this.clear(), "Clear");
    this.scroller.append(this.rows);
    this.root = element(
      "section",
      { class: "panel list", "aria-label": "Traffic" },
      element("div", "toolbar", this.pause, search, this.classes, clear),
      guidance.warning,
      element("div", "viewport", this.scroller, guidance.root, this.nothing, this.latest),
    );
    this.search.addEventListener("input", () => this.refilter());
    this.classes.addEventListener("change", () => this.refilter());
    this.scroller.addEventListener("scroll", () => this.scrolled());
    // A row may be gone by the time a click ends.
    this.rows.addEventListener("pointerdown", (event) => {
      const pressed = [...this.drawn].find(([, row]) => row.contains(event.target as Node));
      if (pressed) this.select(pressed[0]);
    });
    new ResizeObserver(() => this.update()).observe(this.scroller);
  }

  get paused(): boolean {
    return this.frozen !== undefined;
  }

  /** All the entries, as of the pause if there is one. */
  get entries(): Entry[] {
    return this.frozen?.entries ?? this.log.entries;
  }

  togglePause(): void {
    this.frozen = this.frozen ? undefined : { entries: [...this.log.entries], lastId: this.log.lastId };
    if (!this.frozen) this.following = true;
    this.listeners.change();
  }

  /** Selects the row that many below the selected one, or the last row if none is selected. */
  move(rows: number): void {
    const from = this.selected ? this.shown.indexOf(this.selected) : -1;
    const wanted = from >= 0 ? from + rows : rows === -Infinity ? 0 : Infinity;
    const index = Math.max(0, Math.min(this.shown.length - 1, wanted));
    const entry = this.shown[index];
    if (!entry) return;
    const lowest = (index + 1) * rowHeight - this.scroller.clientHeight;
    this.scrollTo(Math.min(index * rowHeight, Math.max(lowest, this.scroller.scrollTop)));
    this.select(entry);
    if (rows === Infinity) this.follow();
  }

  /** Marks an entry as selected, and goes on following the newest. */
  mark(entry: Entry): void {
    this.selected = entry;
    this.listeners.select(entry);
    this.draw();
  }

  update(): void {
    const top = this.scroller.scrollTop;
    const topId = this.shown[Math.floor(top / rowHeight)]?.id ?? 0;
    const isFiltered = this.pattern !== undefined || (this.classes.value || everything) !== everything;
    this.shown = isFiltered ? this.entries.filter((entry) => this.passes(entry)) : [...this.entries];
    this.rows.style.height = `${this.shown.length * rowHeight}px`;
    this.updateControls(isFiltered);

    const topIndex = this.following ? this.shown.length : this.shown.findIndex((entry) => entry.id >= topId);
    this.scrollTo(topIndex * rowHeight + (top % rowHeight));
    this.draw();
  }

  private updateControls(isFiltered: boolean): void {
    const names = [...this.log.classes.keys()].sort().map((name): [string, string] => [`=${name}`, visible(name)]);
    setOptions(this.classes, [[everything, "All classes"], [errorsOnly, "Errors only"], ...names]);

    const waiting = this.frozen ? this.log.lastId - this.frozen.lastId : 0;
    this.pause.classList.toggle("paused", this.paused);
    this.fillPause(this.paused, () => (this.paused ? [icon("play"), "Resume"] : [icon("pause"), "Pause"]));
    this.pause.dataset.waiting = waiting > 0 ? `+${count(waiting)}` : "";

    this.guidance.root.hidden = this.log.hasReceived;
    this.nothing.hidden = !this.log.hasReceived || this.shown.length > 0;
    this.root.classList.toggle("waiting", !this.log.hasReceived || !this.nothing.hidden);
    this.fillNothing(isFiltered, () => [
      icon(isFiltered ? "search" : "inbox"),
      element("h2", {}, isFiltered ? "Nothing matches" : "The list is clear"),
      element("p", {}, `New messages ${isFiltered ? "that match " : ""}will appear here.`),
      isFiltered && button({}, () => this.resetFilter(), "Remove the filter"),
    ]);
  }

  private passes(entry: Entry): boolean {
    let verdict = this.verdicts.get(entry);
    if (verdict === undefined) {
      const wanted = this.classes.value;
      const inClass = wanted === errorsOnly ? isError(entry) : isMessage(entry) && wanted === `=${classOf(entry)}`;
      const holdsText = (text: string): boolean => this.pattern?.test(text) ?? true;
      verdict =
        (wanted === everything || inClass) && [entry.text, entry.name, entry.peer, entry.problem].some(holdsText);
      this.verdicts.set(entry, verdict);
    }
    return verdict;
  }

  private refilter(): void {
    const text = this.search.value.trim();
    this.pattern = text ? new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i") : undefined;
    this.verdicts = new WeakMap();
    this.following = true;
    this.listeners.change();
  }

  private resetFilter(): void {
    this.search.value = "";
    this.classes.value = everything;
    this.refilter();
  }

  private clear(): void {
    this.log.clear();
    if (this.frozen) this.frozen = { entries: [], lastId: this.log.lastId };
    this.following = true;
    this.listeners.change();
  }

  private select(entry: Entry): void {
    this.following = false;
    this.mark(entry);
  }

  private follow(): void {
    this.following = true;
    this.update();
  }

  private scrollTo(top: number): void {
    if (Math.abs(top - this.scroller.scrollTop) >= 1) this.scroller.scrollTop = top;
    this.ownScrollTop = this.scroller.scrollTop;
  }

  private get isAtEnd(): boolean {
    return this.scroller.scrollHeight - this.scroller.scrollTop - this.scroller.clientHeight < rowHeight / 2;
  }

  private scrolled(): void {
    if (this.scroller.scrollTop === this.ownScrollTop) return;
    this.ownScrollTop = this.scroller.scrollTop;
    this.following = this.isAtEnd;
    this.draw();
  }

  private draw(): void {
    const first = Math.max(0, Math.floor(this.scroller.scrollTop / rowHeight) - spareRows);
    const inView = this.shown.slice(first, first + Math.ceil(this.scroller.clientHeight / rowHeight) + 2 * spareRows);
    const isSame = inView.length === this.drawn.size && inView.every((entry) => this.drawn.has(entry));
    this.latest.hidden = this.following || this.isAtEnd;
    if (!isSame) {
      this.drawn = new Map(inView.map((entry) => [entry, this.drawn.get(entry) ?? rowOf(entry, this.log)]));
      fill(this.rows, ...this.drawn.values());
    }
    this.rows.style.paddingTop = `${first * rowHeight}px`;
    for (const [entry, row] of this.drawn) row.setAttribute("aria-selected", String(entry === this.selected));
    this.scroller.setAttribute("aria-activedescendant", (this.selected && this.drawn.get(this.selected)?.id) ?? "");
  }
}
