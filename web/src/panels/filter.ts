// Which entries the list shows.
import { classOf, isError, isMessage, labelOf, summaryOf, type Entry } from "../data/entry";
import type { Log } from "../data/log";
import { peerText, visible } from "../data/words";
import { remember } from "../saved";
import { tagsOf } from "../widgets/badges";
import { element, icon, setOptions } from "../widgets/dom";

const everything = "*";
const errorsOnly = "!";

export class Filter {
  readonly search = element("input", { type: "search", placeholder: "Filter by text", "aria-label": "Filter by text" });
  readonly box = element("label", "search", icon("search"), this.search);
  readonly classes = element("select", { "aria-label": "Filter by class" });
  /** `everything`, `errorsOnly`, or `=` and a class. */
  private wanted: string;
  private pattern: RegExp | undefined;
  private verdicts = new WeakMap<Entry, boolean>();
  private searchesPeers = false;

  constructor(
    private readonly log: Log,
    private readonly changed: (what: "text" | "class") => void,
  ) {
    const saved = remember("filter", () => ({ text: this.search.value, wanted: this.wanted }));
    this.search.value = saved?.text ?? "";
    this.wanted = saved?.wanted ?? everything;
    this.compile();
    this.search.addEventListener("input", () => {
      this.compile();
      changed("text");
    });
    this.classes.addEventListener("change", () => {
      this.wanted = this.classes.value;
      this.compile();
      changed("class");
    });
  }

  get isActive(): boolean {
    return this.pattern !== undefined || this.wanted !== everything;
  }

  get isOneClass(): boolean {
    return this.wanted.startsWith("=");
  }

  /** The one class that is shown, or empty. The page's own names for what has no class are in brackets. */
  get className(): string {
    return /^=([^(].*)$/s.exec(this.wanted)?.[1] ?? "";
  }

  reset(): void {
    this.search.value = "";
    this.wanted = everything;
    this.compile();
    this.changed("text");
  }

  apply(entries: Entry[]): Entry[] {
    const names = new Set([...this.log.classes.keys(), ...(this.isOneClass ? [this.wanted.slice(1)] : [])]);
    const options = [...names].sort().map((name): [string, string] => [`=${name}`, visible(name)]);
    setOptions(this.classes, [[everything, "All classes"], [errorsOnly, "Errors only"], ...options]);
    if (this.classes.value !== this.wanted) this.classes.value = this.wanted;
    if (this.searchesPeers !== this.log.hasManySources) this.compile();
    return this.isActive ? entries.filter((entry) => this.passes(entry)) : [...entries];
  }

  private compile(): void {
    const text = this.search.value.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    // People type a space after a colon or a comma, and rows have none.
    this.pattern = text ? new RegExp(text.replace(/(":|,) /g, "$1 ?"), "iu") : undefined;
    this.searchesPeers = this.log.hasManySources;
    this.verdicts = new WeakMap();
  }

  private passes(entry: Entry): boolean {
    let verdict = this.verdicts.get(entry);
    if (verdict === undefined) {
      verdict = this.isInClass(entry) && this.holdsText(entry);
      // The tags of a call change when it is answered.
      if (entry.role !== "call" || entry.exchanges?.every(({ answer }) => answer)) this.verdicts.set(entry, verdict);
    }
    return verdict;
  }

  private isInClass(entry: Entry): boolean {
    if (this.wanted === errorsOnly)
      return isError(entry) || (entry.exchanges ?? []).some(({ answer }) => answer?.failed);
    return this.wanted === everything || (isMessage(entry) && this.wanted === `=${classOf(entry)}`);
  }

  private holdsText(entry: Entry): boolean {
    const { pattern } = this;
    if (!pattern) return true;
    const words = [
      labelOf(entry),
      ...tagsOf(entry).map(([text]) => text),
      this.searchesPeers ? peerText(entry.peer) : "",
    ];
    if (entry.peer === this.search.value.trim()) return true;
    return words.some((word) => pattern.test(visible(word))) || pattern.test(visible(summaryOf(entry)));
  }
}
