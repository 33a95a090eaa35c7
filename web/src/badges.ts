import type { Entry } from "./api";
import { element, icon } from "./dom";
import { classOf, isError, type Log } from "./log";
import { visible } from "./words";

export const colourCount = 8;

/** A message's class, with a dot in that class's colour; or the mark of an error. */
export function classBadge(entry: Entry, log: Log): HTMLElement {
  if (isError(entry)) return element("span", "badge bad", icon("alert"), entry.problem ? "Bad JSON" : "Error");
  const name = classOf(entry);
  const colour = entry.name ? `colour-${(log.classes.get(name) ?? 0) % colourCount}` : "unnamed";
  const label = entry.name ? visible(name) : { json: "JSON", text: "Text", bytes: "Bytes" }[entry.format];
  return element("span", `badge ${colour}`, element("i", "dot"), element("span", {}, label));
}
