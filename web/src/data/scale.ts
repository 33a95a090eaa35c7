// Ranges and ticks that stay readable for timestamps, and beside a value such as FLT_MAX.

export interface Range {
  low: number;
  high: number;
}

export interface Fit extends Range {
  /** Values so far from the rest that they would flatten them. */
  outside: number[];
}

export interface Ticks {
  values: number[];
  texts: string[];
  /** What the texts count from, where the whole numbers would be too long. Otherwise empty. */
  origin: string;
}

/** How many times the spread of the other values one may lie away from them. */
const reach = 1e4;
/** Programs write about the largest float for "no value". */
const sentinel = 1e30;
/** Differences of numbers up to this size do not overflow. */
const largest = Number.MAX_VALUE / 8;

/** Nothing if there is no number. */
export function fitOf(values: readonly (number | null | undefined)[]): Fit | undefined {
  const sorted = values.filter((value) => typeof value === "number").sort((a, b) => a - b);
  const hasOrdinary = sorted.some((value) => Math.abs(value) < Math.sqrt(sentinel));
  const real = hasOrdinary ? sorted.filter((value) => Math.abs(value) < sentinel) : sorted;
  const edge = real.length < 4 ? 0 : Math.ceil(real.length / 50);
  const [from, to] = [real[edge], real.at(-1 - edge)];
  if (from === undefined || to === undefined) return undefined;
  const margin = reach * (to - from || Math.max(1, Math.abs(to)));
  const inside = real.filter((value) => value >= from - margin && value <= to + margin);
  const [low = from, high = to] = [inside[0], inside.at(-1)];
  return { low, high, outside: sorted.filter((value) => value < low || value > high) };
}

export function unionOf(ranges: Range[]): Range {
  if (ranges.length === 0) return { low: 0, high: 1 };
  return { low: Math.min(...ranges.map(({ low }) => low)), high: Math.max(...ranges.map(({ high }) => high)) };
}

/** Whether one scale for all would leave one of them a flat line at zero. */
export function areIncomparable(ranges: Range[]): boolean {
  const sizes = ranges.map(({ low, high }) => Math.max(-low, high)).filter((size) => size > 0);
  return Math.max(...sizes) > 1000 * Math.min(...sizes);
}

/** With a margin, and never so narrow that ticks could not be told apart. */
export function padded(range: Range): Range {
  const [low = 0, high = 0] = [range.low, range.high].map((end) => Math.max(-largest, Math.min(largest, end)));
  const size = Math.max(-low, high);
  const margin = Math.max(high > low ? (high - low) / 16 : Math.min(1, size / 8 || 1), size * 1e-13, 1e-300);
  return { low: low - margin, high: high + margin };
}

export function numberText(value: number, digits = 7): string {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size >= 1e7 || (size > 0 && size < 1e-4) ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

/** At most about `most`, at round numbers. */
export function ticksOf({ low, high }: Range, most: number): Ticks {
  const least = (high - low) / most;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.ceil(low / step);
  const count = Math.max(0, Math.min(2 * most, Math.floor(high / step) - first + 1));
  const indexes = Array.from({ length: count }, (_, n) => first + n);
  const values = indexes.map((index) => index * step);
  if (Math.abs(first) < 1e5) return { values, texts: values.map((value) => numberText(value)), origin: "" };
  const base = Math.floor(first / 100) * 100;
  return {
    values,
    texts: indexes.map((index) => `+${numberText((index - base) * step)}`),
    origin: (base * step).toLocaleString("en", {
      maximumSignificantDigits: 15,
      notation: Math.abs(base * step) < 1e21 ? "standard" : "scientific",
    }),
  };
}
