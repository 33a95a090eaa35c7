import { classOf, isError, labelOf, type Entry, type Exchange } from "../data/entry";
import type { Log } from "../data/log";
import { durationText } from "../data/words";
import { element, icon, squeezed } from "./dom";

export const colourCount = 8;

/** A message's class, with a dot in that class's colour; or the mark of an error. */
export function classBadge(entry: Entry, log: Log): HTMLElement {
  if (isError(entry)) return element("span", "badge bad", icon("alert"), labelOf(entry));
  const colour = entry.name ? `colour-${(log.classes.get(classOf(entry)) ?? 0) % colourCount}` : "unnamed";
  return element("span", `badge ${colour}`, element("i", "dot"), squeezed(labelOf(entry)));
}

/** How long the answer took, once both halves have been seen. */
export function elapsedText({ call, answer }: Exchange): string | undefined {
  return call && answer && durationText(answer.time - call.time);
}

/** The small labels before a row's text, each with its tone. They change when a call is answered. */
export function tagsOf({ kind, role, exchanges = [] }: Entry): [text: string, tone: string][] {
  const tags: [string, string][] = kind === "sent" ? [["sent", "accent"]] : [];
  if (!role) return tags;
  const failed = exchanges.some(({ answer }) => answer?.failed);
  const isOpen = exchanges.some(({ answer }) => !answer);
  const last = exchanges.at(-1);
  const outcome = isOpen ? "unanswered" : last && (elapsedText(last) ?? "call not seen");
  const word = role === "answer" && failed ? "error" : role;
  return [...tags, [outcome ? `${word} · ${outcome}` : word, failed ? "bad" : isOpen ? "warning" : "plain"]];
}
