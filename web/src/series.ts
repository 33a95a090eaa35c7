// One number of one class over time.
import type { Entry } from "./api";
import { at, pathText, type Json, type Path } from "./json";
import { classOf } from "./log";

const mostPoints = 200_000;

export class Series {
  readonly key: string;
  readonly label: string;
  /** The newest value, as it was written. */
  latest = "";
  private readonly kind: Entry["kind"];
  private readonly name: string;
  private times: number[] = [];
  private values: number[] = [];

  constructor(
    example: Entry,
    private readonly path: Path,
    readonly colour: number,
  ) {
    this.kind = example.kind;
    this.name = classOf(example);
    this.key = Series.keyOf(example, path);
    this.label =
      (pathText(example.name ? [example.name, ...path] : path) || "value") + (this.kind === "sent" ? " (sent)" : "");
  }

  static keyOf(example: Entry, path: Path): string {
    return JSON.stringify([example.kind, classOf(example), path]);
  }

  /** In seconds, or undefined while there are no points. */
  get span(): [first: number, last: number] | undefined {
    const [first, last] = [this.times[0], this.times.at(-1)];
    return first === undefined || last === undefined ? undefined : [first, last];
  }

  takes(entry: Entry): boolean {
    return entry.kind === this.kind && classOf(entry) === this.name;
  }

  add(milliseconds: number, content: Json | undefined): void {
    const found = at(content, ...this.path);
    if (found?.kind !== "number") return;
    this.latest = found.text;
    const value = Number(found.text);
    if (!Number.isFinite(value)) return;
    // Times must rise, and messages that were read together share one.
    this.times.push(Math.max(milliseconds / 1000, (this.times.at(-1) ?? 0) + 1e-6));
    this.values.push(value);
    if (this.times.length > mostPoints * 1.25) {
      this.times = this.times.slice(-mostPoints);
      this.values = this.values.slice(-mostPoints);
    }
  }

  /** The points from `from` to `to`, thinned to the lowest and highest of each of `slots` so that spikes survive. */
  points(from: number, to: number, slots: number): [times: number[], values: number[]] {
    const time = (index: number): number => this.times[index] ?? Infinity;
    const value = (index: number): number => this.values[index] ?? NaN;
    const width = (to - from) / slots;
    const kept: number[] = [];
    let index = this.times.findLastIndex((earlier) => earlier < from) + 1;
    while (time(index) <= to) {
      const slotEnd = Math.min(to, (Math.floor(time(index) / width) + 1) * width);
      let [low, high] = [index, index];
      while (time(++index) <= slotEnd) {
        if (value(index) < value(low)) low = index;
        if (value(index) > value(high)) high = index;
      }
      kept.push(Math.min(low, high));
      if (low !== high) kept.push(Math.max(low, high));
    }
    return [kept.map(time), kept.map(value)];
  }
}
