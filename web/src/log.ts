// The entries that the page holds. Memory is bounded, and a flood of one class does not push out the rare ones.
import type { Entry } from "./api";
import { bodyOf, tryParse, type Json } from "./json";

const newest = { entries: 20_000, characters: 24e6 };
/** Beyond the newest, the last few of each class stay, within a budget of their own. */
const reserve = { perClass: 50, entries: 5_000, characters: 8e6 };
const slack = 1.25;
const mostClasses = 200;

export function isMessage(entry: Entry): boolean {
  return entry.kind === "received" || entry.kind === "sent";
}

export function isError(entry: Entry): boolean {
  return entry.kind === "error" || entry.problem !== "";
}

/** A message's class, or what stands in for one. */
export function classOf(entry: Entry): string {
  if (!isMessage(entry)) return `(${entry.kind})`;
  return entry.name || { json: "(no class)", text: "(text)", bytes: "(bytes)" }[entry.format];
}

/** The message without its envelope, if it is JSON. */
export function contentOf(entry: Entry): Json | undefined {
  const value = entry.format === "json" && !entry.cut ? tryParse(entry.text) : undefined;
  return value && bodyOf(value);
}

export class Log {
  entries: Entry[] = [];
  /** The classes seen, each with the number that picks its colour. */
  readonly classes = new Map<string, number>();
  lastId = 0;
  hasReceived = false;
  /** Entries that never reached the page, and entries that it has since let go. */
  skipped = 0;
  discarded = 0;
  private characters = 0;

  add(batch: Entry[]): void {
    for (const entry of batch) {
      if (entry.id > this.lastId + 1) this.noteGapBefore(entry);
      this.lastId = entry.id;
      this.entries.push(entry);
      this.characters += entry.text.length;
      if (!isMessage(entry)) continue;
      this.hasReceived ||= entry.kind === "received";
      const name = classOf(entry);
      if (!this.classes.has(name) && this.classes.size < mostClasses) this.classes.set(name, this.classes.size);
    }
    if (this.entries.length > (newest.entries + reserve.entries) * slack) this.trim();
    else if (this.characters > (newest.characters + reserve.characters) * slack) this.trim();
  }

  clear(): void {
    this.entries = [];
    this.characters = this.skipped = this.discarded = 0;
  }

  private noteGapBefore(entry: Entry): void {
    const size = entry.id - this.lastId - 1;
    this.skipped += size;
    const blank = { peer: "", name: "", text: "", cut: false, problem: "" };
    this.entries.push({ ...blank, id: entry.id - 1, time: entry.time, kind: "skipped", format: "text", size });
  }

  private trim(): void {
    const room = { newest: { ...newest }, reserve: { ...reserve } };
    const seen = new Map<string, number>();
    const fits = (budget: typeof newest, entry: Entry): boolean =>
      --budget.entries >= 0 && (budget.characters -= entry.text.length) >= 0;
    const keeps = (entry: Entry): boolean => {
      const name = classOf(entry);
      const rank = seen.get(name) ?? 0;
      seen.set(name, rank + 1);
      return fits(room.newest, entry) || (rank < reserve.perClass && fits(room.reserve, entry));
    };
    const kept = [...this.entries].reverse().filter(keeps).reverse();
    this.discarded += this.entries.length - kept.length;
    this.entries = kept;
    this.characters = kept.reduce((sum, entry) => sum + entry.text.length, 0);
  }
}
