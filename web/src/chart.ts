// uPlot, dressed in the page's theme.
import uPlot from "uplot";

import type { Series } from "./series";
import { themeValue } from "./theme";
import { clock } from "./words";

/** Seconds between ticks. uPlot's own go from one straight to five, which can leave a single tick. */
const timeSteps = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 86_400, 604_800];

function tickText(value: number): string {
  const size = Math.abs(value);
  return size >= 1e9 || (size > 0 && size < 1e-4) ? value.toExponential(2) : String(Number(value.toPrecision(9)));
}

function axes(hasOwnScales: boolean): uPlot.Axis[] {
  const look = {
    stroke: themeValue("muted"),
    font: `11px ${themeValue("sans")}`,
    grid: { stroke: themeValue("line-soft"), width: 1 },
    ticks: { show: false },
  };
  const timeTexts: uPlot.Axis.DynamicValues = (_plot, ticks, _axis, _space, step) =>
    ticks.map((seconds) => clock(Math.round(seconds * 1000)).slice(0, step >= 1 ? 8 : 10));
  const width = (_plot: uPlot, texts: string[] | null): number =>
    20 + 7 * Math.max(2, ...(texts ?? []).map((text) => text.length));
  return [
    { ...look, size: 28, space: 76, incrs: timeSteps, values: timeTexts },
    { ...look, show: !hasOwnScales, size: width, values: (_plot, ticks) => ticks.map(tickText) },
  ];
}

export class Chart {
  private readonly plot: uPlot;

  /** `pointed` gets each series' value under the pointer, or nothing once the pointer has left. */
  constructor(
    private readonly parent: HTMLElement,
    private readonly series: Series[],
    hasOwnScales: boolean,
    pointed: (values: (number | undefined)[]) => void,
  ) {
    const lines = series.map((line): uPlot.Series => {
      const stroke = themeValue(`colour-${line.colour}`);
      const scale = hasOwnScales ? line.key : "y";
      return { stroke, width: 1.5, spanGaps: true, scale, points: { size: 4, space: 12, fill: stroke } };
    });
    const report = ({ cursor, data }: uPlot): void =>
      pointed(series.map((_, n) => data[n + 1]?.[cursor.idxs?.[n + 1] ?? -1] ?? undefined));
    const options: uPlot.Options = {
      ...this.size,
      padding: [12, 16, 0, hasOwnScales ? 16 : 0],
      series: [{}, ...lines],
      axes: axes(hasOwnScales),
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false }, dataIdx: nearestPoint },
      hooks: { setCursor: [report] },
    };
    this.plot = new uPlot(options, [[], ...series.map(() => [])], parent);
  }

  draw(from: number, to: number): void {
    const size = this.size;
    const data = uPlot.join(this.series.map((line) => line.points(from, to, size.width / 2)));
    this.plot.batch(() => {
      if (size.width !== this.plot.width || size.height !== this.plot.height) this.plot.setSize(size);
      this.plot.setData(data, false);
      this.plot.setScale("x", { min: from, max: to });
    });
  }

  destroy(): void {
    this.plot.destroy();
  }

  private get size(): { width: number; height: number } {
    return { width: Math.max(100, this.parent.clientWidth), height: Math.max(60, this.parent.clientHeight) };
  }
}

/** Series share one time axis, so each has holes where only the others have points. */
function nearestPoint(plot: uPlot, seriesIndex: number, index: number): number {
  const values = plot.data[seriesIndex] ?? [];
  for (let distance = 0; distance < values.length; distance++) {
    if (typeof values[index - distance] === "number") return index - distance;
    if (typeof values[index + distance] === "number") return index + distance;
  }
  return index;
}
