// The panel of numbers over time.
import type { Entry } from "./api";
import { colourCount } from "./badges";
import { Chart } from "./chart";
import { element, fill, iconButton, setOptions, setText } from "./dom";
import type { Path } from "./json";
import { contentOf, type Log } from "./log";
import { Series } from "./series";
import { onThemeChange } from "./theme";
import type { Plotter } from "./tree";
import { plural, visible } from "./words";

/** How much text is parsed at one go. Past it, messages are sampled evenly, so that the page stays responsive. */
const mostCharacters = { live: 1e6, history: 8e6 };

export class Plot {
  readonly root: HTMLElement;
  onChange: (() => void) | undefined;

  private readonly legend = element("ul", { class: "legend", "aria-label": "Plotted numbers" });
  private readonly window = element("select", { "aria-label": "Time shown" });
  private readonly ownScales = element("input", { type: "checkbox" });
  private readonly canvas = element("div", "canvas");
  private readonly sampling = element("span", "hint");
  private series: Series[] = [];
  private readings: HTMLElement[] = [];
  private pointed: (number | undefined)[] = [];
  private chart: Chart | undefined;
  /** The time at the right edge, which stands still during a pause. */
  private end = 0;
  private skipped = 0;

  constructor(private readonly log: Log) {
    setOptions(this.window, [
      ["10", "Last 10 s"],
      ["60", "Last minute"],
      ["600", "Last 10 minutes"],
      ["Infinity", "Everything"],
    ]);
    this.window.value = "60";
    const controls = [
      this.sampling,
      element("label", "check", this.ownScales, "Own scales"),
      this.window,
      iconButton("close", "Close the plot", () => this.setSeries([])),
    ];
    const toolbar = element("div", "toolbar", element("h2", {}, "Plot"), ...controls);
    this.root = element("section", { class: "panel plot", "aria-label": "Plot" }, toolbar, this.legend, this.canvas);
    this.root.hidden = true;
    this.window.addEventListener("change", () => this.draw());
    this.ownScales.addEventListener("change", () => this.rebuild());
    onThemeChange(() => this.rebuild());
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  plotterFor(entry: Entry): Plotter {
    const find = (path: Path): Series | undefined => this.series.find(({ key }) => key === Series.keyOf(entry, path));
    return {
      colourOf: (path) => find(path)?.colour,
      toggle: (path) => {
        const plotted = find(path);
        if (plotted) this.remove(plotted);
        else this.start(entry, path);
      },
    };
  }

  add(entries: Entry[], isPaused: boolean): void {
    this.feed(this.series, entries, mostCharacters.live);
    const end = this.lastTime;
    if (isPaused || end === this.end) return;
    this.end = end;
    this.draw();
  }

  private get lastTime(): number {
    return Math.max(0, ...this.series.map((line) => line.span?.[1] ?? 0));
  }

  /** When every colour is in use, the oldest line makes room. */
  private start(entry: Entry, path: Path): void {
    const kept = this.series.slice(1 - colourCount);
    let colour = 0;
    while (kept.some((line) => line.colour === colour)) colour++;
    const added = new Series(entry, path, colour);
    this.feed([added], this.log.entries, mostCharacters.history);
    if (!added.span) added.add(entry.time, contentOf(entry));
    this.setSeries([...kept, added]);
  }

  private remove(line: Series): void {
    this.setSeries(this.series.filter((other) => other !== line));
  }

  private feed(series: Series[], entries: Entry[], budget: number): void {
    const wanted = entries.filter((entry) => series.some((line) => line.takes(entry)));
    const stride = Math.ceil(wanted.reduce((sum, entry) => sum + entry.text.length, 0) / budget);
    // Each class is counted apart, so that classes that take turns are all sampled.
    const counts = new Map<string, number>();
    for (const entry of wanted) {
      const seen = counts.get(entry.name) ?? 0;
      counts.set(entry.name, seen + 1);
      if (entry.cut || seen % stride > 0) {
        this.skipped++;
        continue;
      }
      const content = contentOf(entry);
      for (const line of series) if (line.takes(entry)) line.add(entry.time, content);
    }
  }

  private setSeries(series: Series[]): void {
    this.series = series;
    this.end = this.lastTime;
    this.root.hidden = series.length === 0;
    if (this.root.hidden) this.skipped = 0;
    this.readings = series.map(() => element("output", "mono"));
    const chip = (line: Series, index: number): HTMLElement =>
      element(
        "li",
        `colour-${line.colour}`,
        element("i", "dot"),
        element("span", {}, visible(line.label)),
        this.readings[index],
        iconButton("close", `Stop plotting ${line.label}`, () => this.remove(line)),
      );
    fill(this.legend, ...series.map(chip));
    this.rebuild();
    this.onChange?.();
  }

  private rebuild(): void {
    this.chart?.destroy();
    this.chart = undefined;
    this.pointed = [];
    if (this.root.hidden) return;
    this.chart = new Chart(this.canvas, this.series, this.ownScales.checked, (values) => {
      this.pointed = values;
      this.showReadings();
    });
    this.draw();
  }

  private draw(): void {
    if (!this.chart) return;
    const first = Math.min(this.end - 1, ...this.series.map((line) => line.span?.[0] ?? Infinity));
    this.chart.draw(Math.max(first, this.end - Number(this.window.value)), this.end);
    setText(this.sampling, this.skipped > 0 ? `Sampled: ${plural(this.skipped, "message")} skipped` : "");
    this.showReadings();
  }

  private showReadings(): void {
    this.readings.forEach((reading, index) => {
      setText(reading, String(this.pointed[index] ?? this.series[index]?.latest));
      // A reading only ever widens, so that the legend does not jitter.
      reading.style.minWidth = `${Math.max(reading.textContent.length, parseInt(reading.style.minWidth) || 0)}ch`;
    });
  }
}
