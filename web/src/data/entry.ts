// What the page makes of one entry.
import type { EntryReport } from "../api";
import { bodyText, membersOf } from "./scan";
import { plural, readable, spacedHex } from "./words";

/** A call and its answer. The entries of both share it. */
export interface Exchange {
  /** As JSON, which under `call_id=` follows the key and `=`. */
  id: string;
  method: string;
  call?: { id: number; time: number };
  answer?: { id: number; time: number; failed: boolean };
}

export interface Entry extends EntryReport {
  /** How many of its stream the page had missed by then. It differs across a hole. */
  missed: number;
  /** For JSON-RPC and `call_id=`. Only a batch has several exchanges. */
  role?: "call" | "answer" | "notification";
  exchanges?: Exchange[];
}

export function isMessage(entry: Entry): boolean {
  return entry.kind === "received" || entry.kind === "sent";
}

export function isError(entry: Entry): boolean {
  return entry.kind === "error" || entry.problem !== "";
}

/** A message's class, or what stands in for one. */
export function classOf(entry: Entry): string {
  if (!isMessage(entry)) return `(${entry.kind})`;
  return entry.name || { json: "(no class)", text: "(text)", bytes: "(bytes)" }[entry.format];
}

/** What the list calls it. */
export function labelOf(entry: Entry): string {
  if (isError(entry)) return entry.problem ? "Bad JSON" : "Error";
  if (!isMessage(entry)) return entry.kind;
  return entry.name || { json: "JSON", text: "Text", bytes: "Bytes" }[entry.format];
}

/** Messages of one class that go one way with one peer. Only these are compared, or joined by a curve. */
export function sequenceOf(entry: Entry): string {
  return `${entry.kind} ${entry.role ?? ""} ${entry.source} ${classOf(entry)}`;
}

/** Whether `text` is JSON, though perhaps abridged. */
export function hasJson(entry: EntryReport): boolean {
  return entry.format === "json" && entry.extent !== "start";
}

function payloadOf(entry: Entry): string {
  const members = membersOf(entry.role ? entry.text : undefined);
  if (!members.has("jsonrpc")) return bodyText(entry.text);
  return members.get("params") ?? members.get("result") ?? members.get("error") ?? "";
}

/** The text of its row, or at least the first `most` characters. The filter searches the same. */
export function summaryOf(entry: Entry, most = Infinity): string {
  if (entry.kind === "skipped") return `${plural(entry.size, "entry", "entries")} left out, as the page fell behind`;
  if (entry.kind === "connected" || entry.kind === "disconnected") return entry.peer;
  if (entry.problem) return entry.problem;
  if (entry.format === "bytes") return spacedHex(entry.text.slice(0, most));
  if (!hasJson(entry)) return entry.text.slice(0, most).replace(/\0+$/, "");
  // An escape takes six characters.
  return readable(payloadOf(entry).slice(0, most * 6)).slice(0, most);
}
