// One line of the list.
import type { Entry } from "./api";
import { classBadge } from "./badges";
import { element } from "./dom";
import { write } from "./json";
import { contentOf, isError, isMessage, type Log } from "./log";
import { clock, plural, sizeText, spacedHex, visible } from "./words";

const previewLength = 300;
const mostParsedForPreview = 20_000;

function previewOf(entry: Entry): string {
  if (entry.kind === "skipped")
    return `${plural(entry.size, "entry", "entries")} left out, because the page was too far behind`;
  if (entry.format === "bytes") return spacedHex(entry.text.slice(0, previewLength));
  const content = entry.text.length <= mostParsedForPreview ? contentOf(entry) : undefined;
  const text = entry.problem || (content ? write(content) : entry.text);
  return visible(text.slice(0, previewLength).replace(/\0+$/, ""));
}

export function rowOf(entry: Entry, log: Log): HTMLElement {
  const isNote = !isMessage(entry) && !isError(entry);
  return element(
    "div",
    { class: `row ${entry.kind}${isError(entry) ? " bad" : ""}`, role: "option", id: `entry-${entry.id}` },
    element("time", {}, clock(entry.time)),
    isNote ? element("span", "badge note", entry.kind) : classBadge(entry, log),
    element(
      "span",
      "preview",
      entry.kind === "sent" && element("span", "tag", "sent"),
      isNote && entry.peer ? visible(entry.peer) : previewOf(entry),
    ),
    element("span", "peer", isMessage(entry) && visible(entry.peer)),
    element("span", "size", isMessage(entry) && sizeText(entry.size)),
  );
}
