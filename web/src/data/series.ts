// One number of one sequence of messages over time.
import { sequenceOf, type Entry } from "./entry";
import { pathText } from "./json";
import type { Path } from "./scan";

const mostPoints = 200_000;
/** What a reload keeps: the newest points, and the outline of the rest. */
const saved = { points: 8000, slots: 500 };

/** Times are in seconds, and rise. A null breaks the line. */
export type Points = [times: number[], values: (number | null)[]];

interface Trace {
  points: Points;
  /** The newest value, as it was written. */
  latest: string;
  /** Of the newest message. */
  id: number;
  peer: string;
}

export interface SeriesState {
  sequence: string;
  path: Path;
  label: string;
  colour: number;
  /** The class, or empty. */
  name: string;
  trace: Trace;
}

/** The points from `from` to `to`, thinned to the lowest, the highest and the gaps of each of `slots`. */
export function thinned([times, values]: Points, from: number, to: number, slots: number): Points {
  const time = (index: number): number => times[index] ?? Infinity;
  const width = (to - from) / slots;
  const kept: number[] = [];
  let index = times.findLastIndex((earlier) => earlier < from) + 1;
  while (time(index) <= to) {
    const slotEnd = Math.min(to, (Math.floor(time(index) / width) + 1) * width);
    let [low, high, firstGap, lastGap] = [-1, -1, -1, -1];
    let [least, most] = [Infinity, -Infinity];
    do {
      const value = values[index] ?? null;
      if (value === null) lastGap = index;
      if (firstGap < 0) firstGap = lastGap;
      if (value !== null && value < least) [low, least] = [index, value];
      if (value !== null && value > most) [high, most] = [index, value];
    } while (time(++index) <= slotEnd);
    kept.push(...[...new Set([low, high, firstGap, lastGap])].filter((one) => one >= 0).sort((a, b) => a - b));
  }
  return [kept.map(time), kept.map((one) => values[one] ?? null)];
}

export class Series {
  private frozen: Trace | undefined;
  private missed: number | undefined;

  constructor(readonly state: SeriesState) {}

  static of(example: Entry, path: Path, colour: number): Series {
    const label = pathText(example.name ? [example.name, ...path] : path) || "value";
    return new Series({
      sequence: sequenceOf(example),
      path,
      label: example.kind === "sent" ? `${label} (sent)` : label,
      colour,
      name: example.name,
      trace: { points: [[], []], latest: "", id: 0, peer: example.peer },
    });
  }

  /** As of the pause, if there is one. */
  get shown(): Trace {
    return this.frozen ?? this.state.trace;
  }

  setPaused(isPaused: boolean): void {
    this.frozen = isPaused ? structuredClone(this.state.trace) : undefined;
  }

  /** Forgets its points if they are of entries before `id`. */
  startAt(id: number): void {
    const { trace } = this.state;
    if (trace.id < id) Object.assign(trace, { points: [[], []], latest: "" });
  }

  /** `text` is what the entry holds at the path. An entry that was added before is passed over. */
  add(entry: Entry, text: string | undefined): void {
    const { trace, name } = this.state;
    if (entry.id <= trace.id) this.missed = entry.missed;
    // A message that lacks the number is a gap, but one with no class may just be of another shape.
    if (entry.id <= trace.id || (text === undefined && !name)) return;
    const isBroken = entry.missed !== this.missed || entry.peer !== trace.peer;
    if (isBroken && trace.points[0].length > 0) this.push(0, null);
    const value = Number(text);
    this.push(entry.time / 1000, Number.isFinite(value) ? value : null);
    this.missed = entry.missed;
    trace.id = entry.id;
    trace.peer = entry.peer;
    trace.latest = text === undefined ? "absent" : text.length > 32 ? "not a number" : text;
  }

  toJSON(): SeriesState {
    const [times, values] = this.shown.points;
    const cut = Math.max(0, times.length - saved.points);
    const [first = 0, last = 0] = [times[0], times[cut - 1]];
    const older = cut > 1 ? thinned(this.shown.points, first, last, saved.slots) : [[], []];
    const points: Points = [
      [...older[0], ...times.slice(cut)],
      [...older[1], ...values.slice(cut)],
    ];
    return { ...this.state, trace: { ...this.shown, points } };
  }

  private push(time: number, value: number | null): void {
    const [times, values] = this.state.trace.points;
    // Messages that were read together share a time.
    times.push(Math.max(time, (times.at(-1) ?? -1) + 1e-6));
    values.push(value);
    if (times.length > mostPoints * 1.25) for (const list of [times, values]) list.splice(0, list.length - mostPoints);
  }
}
