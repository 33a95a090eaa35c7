// The server's side of the page. The shapes mirror cli/inspect/reports.hpp.

export type Format = "json" | "text" | "bytes";

export interface Entry {
  /** Rises by one for each entry that the server made. */
  id: number;
  /** Milliseconds since 1970. */
  time: number;
  kind: "received" | "sent" | "error" | "connected" | "disconnected" | "skipped";
  format: Format;
  peer: string;
  /** The class that the envelope or the address names, or empty. */
  name: string;
  size: number;
  /** The message, in hexadecimal if its format is `bytes`; or the words of an error. */
  text: string;
  /** Whether `text` is only the start of the message. */
  cut: boolean;
  /** Why a message that starts like JSON is not JSON. */
  problem: string;
}

export interface PeerReport {
  id: number;
  address: string;
  messages: number;
  bytes: number;
  frame: string;
  /** ObjectDeliverer's name for the frame. */
  rule: string;
  /** Bytes that are not yet a whole frame, how they start, and which frame they would fit. */
  held: number;
  preview: string;
  advice: string;
}

export interface LinkReport {
  state: "connecting" | "listening" | "connected" | "ended" | "closed";
  loopback_only: boolean;
  last_error: string;
  progress?: number | null;
  peer_count: number;
  /** The first hundred. */
  peers: PeerReport[];
}

export interface Stats {
  messages_received: number;
  bytes_received: number;
  messages_sent: number;
  dropped: number;
}

/** What a download would hold, and what it would lack. */
export interface CaptureReport {
  messages: number;
  not_json: number;
  forgotten: number;
  errors: number;
}

export interface Update {
  now: number;
  link: LinkReport;
  stats: Stats;
  capture: CaptureReport;
  entries: Entry[];
}

export interface Setup {
  address: string;
  /** The address for the other end of a listener, or empty. */
  peer_address: string;
  is_replay: boolean;
  /** Whether new messages get an envelope. */
  envelope: boolean;
  /** JSON text, or empty. */
  schema: string;
}

const token = new URLSearchParams(location.search).get("token") ?? "";

export function urlOf(path: string, parameters: Record<string, string> = {}): string {
  return `${path}?${new URLSearchParams({ ...parameters, token }).toString()}`;
}

async function request(url: string, options: RequestInit = {}): Promise<Response> {
  const response = await fetch(url, options).catch(() => undefined);
  if (!response) throw new Error("waybill inspect does not answer, so it has probably stopped.");
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

export async function fetchSetup(): Promise<Setup> {
  return (await (await request(urlOf("/setup"))).json()) as Setup;
}

export async function fetchUpdate(after: number): Promise<Update> {
  return (await (await request(urlOf("/update", { after: String(after) }))).json()) as Update;
}

/** `peer` is a peer's id, or 0 for all. */
export async function sendMessage(format: Format, peer: string, body: BodyInit): Promise<void> {
  await request(urlOf("/send", { format, peer }), { method: "POST", body });
}
