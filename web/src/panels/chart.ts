// uPlot, dressed in the page's theme. It is given heights from 0 to 1, so no value can upset its arithmetic.
import uPlot from "uplot";

import { padded, ticksOf, type Range, type Ticks } from "../data/scale";
import type { Points } from "../data/series";
import { clock, isDated } from "../data/words";
import { themeValue } from "../widgets/theme";

/** Seconds between ticks. uPlot's own go from one straight to five, which can leave a single tick. */
const timeSteps = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 86_400, 604_800];
const pixelsPerTick = 30;

export interface Line {
  points: Points;
  range: Range;
}

function heightOf(value: number, { low, high }: Range): number {
  return Math.max(0, Math.min(1, (value - low) / (high - low)));
}

function timeText(seconds: number, step: number): string {
  return clock(Math.round(seconds * 1000)).slice(0, step >= 1 ? -4 : -2);
}

/** A point between two gaps has no line to show it. */
function lonePoints({ data }: uPlot, series: number, showsAll: boolean): number[] | null {
  const own = [...(data[series] ?? [])].flatMap((value, index) => (value === undefined ? [] : [{ value, index }]));
  const isGap = (n: number): boolean => typeof own[n]?.value !== "number";
  const lone = own.filter((_, n) => !isGap(n) && isGap(n - 1) && isGap(n + 1)).map(({ index }) => index);
  return showsAll || lone.length === 0 ? null : lone;
}

export class Chart {
  private readonly plot: uPlot;
  /** The values behind the heights. */
  private values: uPlot.AlignedData = [[]];
  private axis: { ticks: Ticks; heights: number[]; colour: string } | undefined;

  /** `pointed` gets each line's value under the pointer, or nothing once the pointer has left. */
  constructor(
    private readonly parent: HTMLElement,
    private readonly colours: number[],
    pointed: (values: (number | null | undefined)[]) => void,
  ) {
    const lines = colours.map((colour): uPlot.Series => {
      const stroke = themeValue(`colour-${colour}`);
      return { stroke, width: 1.5, points: { size: 4, space: 12, fill: stroke, filter: lonePoints } };
    });
    const report = ({ cursor }: uPlot): void =>
      pointed(colours.map((_, n) => this.values[n + 1]?.[cursor.idxs?.[n + 1] ?? -1]));
    const options: uPlot.Options = {
      ...this.size,
      padding: [10, 24, 0, 0],
      scales: { x: { time: false }, y: { range: [0, 1] } },
      series: [{}, ...lines],
      axes: this.axes(),
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false }, dataIdx: nearestPoint },
      hooks: { setCursor: [report] },
    };
    this.plot = new uPlot(options, [[], ...colours.map(() => [])], parent);
  }

  /** How many stretches of time are worth telling apart. */
  get slots(): number {
    return this.size.width / 2;
  }

  /** The axis is that of the line `lead`, and in its colour if `isOwn`. Returns its ticks. */
  draw(lines: Line[], from: number, to: number, lead: number, isOwn: boolean): Ticks {
    const size = this.size;
    const ranges = lines.map(({ range }) => padded(range));
    const range = ranges[lead] ?? { low: 0, high: 1 };
    const ticks = ticksOf(range, Math.max(4, size.height / pixelsPerTick - 1));
    const colour = themeValue(isOwn ? `colour-${this.colours[lead] ?? 0}` : "muted");
    this.axis = { ticks, heights: ticks.values.map((value) => heightOf(value, range)), colour };

    this.values = uPlot.join(lines.map(({ points }) => points));
    const [times, ...columns] = this.values;
    const heights = columns.map((column, n) =>
      Array.from(column, (value) => (typeof value === "number" ? heightOf(value, ranges[n] ?? range) : value)),
    );
    this.plot.batch(() => {
      if (size.width !== this.plot.width || size.height !== this.plot.height) this.plot.setSize(size);
      this.plot.setData([times, ...heights], false);
      this.plot.setScale("x", { min: from, max: to });
    });
    return ticks;
  }

  destroy(): void {
    this.plot.destroy();
  }

  private get size(): { width: number; height: number } {
    return { width: Math.max(100, this.parent.clientWidth), height: Math.max(60, this.parent.clientHeight) };
  }

  private axes(): uPlot.Axis[] {
    const look = {
      stroke: themeValue("muted"),
      font: `11px ${themeValue("sans")}`,
      grid: { stroke: themeValue("line-soft"), width: 1 },
      ticks: { show: false },
    };
    const texts = (): string[] => this.axis?.ticks.texts ?? [];
    return [
      {
        ...look,
        size: 28,
        space: (_plot, _axis, from) => (isDated(from * 1000) ? 68 : 52),
        incrs: timeSteps,
        values: (_plot, ticks, _axis, _space, step) => ticks.map((seconds) => timeText(seconds, step)),
      },
      {
        ...look,
        stroke: () => this.axis?.colour ?? look.stroke,
        size: () => 20 + 7 * Math.max(2, ...texts().map((text) => text.length)),
        space: 1,
        splits: () => this.axis?.heights ?? [],
        values: texts,
      },
    ];
  }
}

/** Lines share one time axis, so each has holes where only the others have points. A null is a gap of its own. */
function nearestPoint(plot: uPlot, seriesIndex: number, index: number): number {
  const values = plot.data[seriesIndex] ?? [];
  for (let distance = 0; distance < values.length; distance++) {
    if (values[index - distance] !== undefined) return index - distance;
    if (values[index + distance] !== undefined) return index + distance;
  }
  return index;
}
