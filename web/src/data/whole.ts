// The whole of a message. The list holds only the start or the outline of a long one, and the server the rest.
import { fetchMessage, type Bytes } from "../api";
import type { Entry } from "./entry";
import { bytesOfHex } from "./words";

/** As it came. Throws if the server no longer has it. */
export async function wholeBytes(entry: Entry): Promise<Bytes> {
  return entry.extent === "whole" && !entry.cbor ? listedBytes(entry) : (await fetchMessage(entry.id, "raw")).bytes;
}

export function listedBytes(entry: Entry): Bytes {
  return entry.format === "bytes" ? bytesOfHex(entry.text) : new TextEncoder().encode(entry.raw || entry.text);
}

/** Of a message whose format is JSON. Throws likewise. */
export async function wholeJson(entry: Entry): Promise<string> {
  return entry.extent === "whole"
    ? entry.text
    : new TextDecoder().decode(await (await fetchMessage(entry.id, "json")).bytes);
}
