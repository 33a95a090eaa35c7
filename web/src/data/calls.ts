// Pairs each call with its answer: JSON-RPC 2.0, and messages that carry the key of `call_id=`.
import type { Setup } from "../api";
import { hasJson, type Entry, type Exchange } from "./entry";
import { bodyText, itemsOf, membersOf, unquoted } from "./scan";
import { readable, shortened } from "./words";

const mostPending = 20_000;
const mostInBatch = 1000;
/** How the server names the peer of a message that went to several. */
const everyone = "all peers";

export class Calls {
  private readonly pending = new Map<string, Exchange>();
  /** A recording or a subject may hold both halves, and then both are received. */
  private readonly overhears: boolean;

  constructor(private readonly setup: Pick<Setup, "address" | "call_id">) {
    this.overhears = /^(replay|nats):/.test(setup.address);
  }

  /** Gives a call or an answer its role and exchanges, and the method for its class. */
  annotate(entry: Entry): void {
    if (!hasJson(entry)) return;
    if (entry.text.includes('"jsonrpc":"2.0"')) this.annotateRpc(entry);
    if (!entry.role && this.setup.call_id) this.annotateKeyed(entry);
  }

  clear(): void {
    this.pending.clear();
  }

  private annotateRpc(entry: Entry): void {
    const isBatch = entry.text.startsWith("[");
    for (const part of isBatch ? itemsOf(entry.text, mostInBatch) : [entry.text]) {
      const members = membersOf(part);
      if (members.get("jsonrpc") !== '"2.0"') continue;
      const [id, literal] = [members.get("id"), members.get("method")];
      const method = literal?.startsWith('"') ? shortened(unquoted(literal), 200) : undefined;
      if (method !== undefined && id !== undefined) this.addCall(entry, readable(id), method);
      else if (method !== undefined) entry.role ??= "notification";
      else if (members.has("result") || members.has("error")) {
        const text = readable(id ?? "null");
        const exchange = this.takeCall(entry, text, this.overhears) ?? { id: text, method: "" };
        this.addAnswer(entry, exchange, !members.has("result") || (members.get("error") ?? "null") !== "null");
      } else continue;
      entry.name = isBatch ? "(batch)" : (method ?? entry.exchanges?.[0]?.method ?? "");
    }
  }

  private annotateKeyed(entry: Entry): void {
    const members = [...membersOf(bodyText(entry.text))];
    // Unreal changes the case of keys.
    const valueOf = (wanted: string): string | undefined =>
      members.find(([key]) => key.toLowerCase() === wanted.toLowerCase())?.[1];
    const id = valueOf(this.setup.call_id);
    if (id === undefined) return;
    const key = `${this.setup.call_id}=${readable(id)}`;
    const exchange = this.takeCall(entry, key, false);
    if (exchange) this.addAnswer(entry, exchange, !['""', "null", undefined].includes(valueOf("CallError")));
    else this.addCall(entry, key, entry.name);
  }

  private addCall(entry: Entry, id: string, method: string): void {
    // A copy, since a slice would keep the whole message alive.
    const exchange = structuredClone({ id: shortened(id, 200), method, call: { id: entry.id, time: entry.time } });
    entry.role = "call";
    (entry.exchanges ??= []).push(exchange);
    this.pending.set(`${entry.kind} ${entry.peer} ${exchange.id}`, exchange);
    const [oldest = ""] = this.pending.size > mostPending ? this.pending.keys() : [];
    this.pending.delete(oldest);
  }

  private addAnswer(entry: Entry, exchange: Exchange, failed: boolean): void {
    // A call to all peers has an answer from each, and shows the first.
    const own = exchange.answer ? { ...exchange } : exchange;
    own.answer = { id: entry.id, time: entry.time, failed };
    entry.role = "answer";
    (entry.exchanges ??= []).push(own);
  }

  private takeCall({ kind, peer }: Entry, id: string, eitherWay: boolean): Exchange | undefined {
    const key = (way: string, who: string): string => `${way} ${who} ${shortened(id, 200)}`;
    const opposite = kind === "sent" ? "received" : "sent";
    for (const own of [key(opposite, peer), ...(eitherWay ? [key(kind, peer)] : [])]) {
      const exchange = this.pending.get(own);
      if (this.pending.delete(own)) return exchange;
    }
    return this.pending.get(key(opposite, everyone));
  }
}
