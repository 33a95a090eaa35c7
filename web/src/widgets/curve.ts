// A long list of numbers as a curve over its indexes.
import { fitOf, numberText, padded } from "../data/scale";
import { thinned } from "../data/series";
import { count } from "../data/words";
import { element, setText, svgElement } from "./dom";

const box = { width: 400, height: 100 };

export function curveOf(numbers: Float64Array): HTMLElement {
  const last = numbers.length - 1;
  const values = Array.from(numbers, (value) => (Number.isFinite(value) ? value : null));
  const [indexes, kept] = thinned([[...values.keys()], values], 0, last, box.width);
  const fit = fitOf(kept);
  if (!fit) return element("p", "remark", "None of them is finite.");

  const { low, high } = padded(fit);
  const steps = kept.map((value, n) => {
    if (value === null) return "";
    const y = Math.max(0, Math.min(1, (high - value) / (high - low))) * box.height;
    const point = `${(((indexes[n] ?? 0) / last) * box.width).toFixed(1)} ${y.toFixed(1)}`;
    // A line of no length shows a point between two gaps.
    return typeof kept[n - 1] === "number" ? `L${point}` : `M${point}h0`;
  });
  const drawing = svgElement("svg", { viewBox: `0 0 ${box.width} ${box.height}`, preserveAspectRatio: "none" });
  drawing.append(svgElement("path", { d: steps.join("") }));

  const gaps = values.reduce((sum: number, value) => sum + Number(value === null), 0);
  const summary = [
    `${numberText(fit.low)} to ${numberText(fit.high)}`,
    fit.outside.length > 0 && `off the scale: ${numberText(fit.outside.at(-1) ?? 0, 3)}`,
    gaps > 0 && `${count(gaps)} null or not finite`,
  ];
  const rest = summary.filter(Boolean).join(" · ");
  const reading = element("figcaption", {}, rest);
  drawing.addEventListener("pointermove", ({ clientX }) => {
    const { left, width } = drawing.getBoundingClientRect();
    const index = Math.max(0, Math.min(last, Math.round(((clientX - left) / width) * last)));
    setText(reading, `[${count(index)}] ${String(numbers[index])}`);
  });
  drawing.addEventListener("pointerleave", () => setText(reading, rest));
  return element("figure", "curve", drawing, reading);
}
