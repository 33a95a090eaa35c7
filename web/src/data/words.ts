// Numbers, times and other people's text, as the page shows them.

export function count(value: number): string {
  return Math.round(value).toLocaleString("en");
}

export function plural(value: number, noun: string, nouns = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : nouns}`;
}

export function sizeText(bytes: number): string {
  if (bytes < 999.5) return `${Math.round(bytes)} B`;
  const [value, unit] = bytes < 999_500 ? [bytes / 1e3, "kB"] : [bytes / 1e6, "MB"];
  return `${value.toFixed(value < 99.95 ? 1 : 0)} ${unit}`;
}

/** A length of time, as `3:09.250`, with the hours where there are any. */
export function stopwatch(milliseconds: number): string {
  const whole = Math.max(0, Math.floor(milliseconds + 1e-3));
  const [hours, rest] = [Math.floor(whole / 3_600_000), new Date(whole).toISOString().slice(14, 23)];
  return hours > 0 ? `${hours}:${rest}` : rest.replace(/^0/, "");
}

/** The plugin's log has no dates, so its times count from 1970. */
export function isDated(milliseconds: number): boolean {
  return milliseconds > 1e11;
}

/** Local time, as `14:03:09.250`, or the time from the start of a recording that has no dates. */
export function clock(milliseconds: number): string {
  if (!isDated(milliseconds)) return stopwatch(milliseconds);
  const date = new Date(milliseconds);
  return `${date.toTimeString().slice(0, 8)}.${String(date.getMilliseconds()).padStart(3, "0")}`;
}

export function durationText(milliseconds: number): string {
  const [value, unit] = milliseconds < 999.5 ? [milliseconds, "ms"] : [milliseconds / 1000, "s"];
  return `${value.toFixed(value < 9.95 ? 1 : 0)} ${unit}`;
}

export function agoText(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000);
  if (seconds < 120) return seconds < 1 ? "just now" : `${seconds} s ago`;
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min ago` : `${Math.floor(seconds / 3600)} h ago`;
}

/** JSON with the escapes that it could do without, such as `\u3053`, as their characters. */
export function readable(json: string): string {
  return json.replace(/\\(?:u([0-9a-f]{4})|.)/gi, (escape, digits?: string) => {
    if (digits === undefined) return escape === "\\/" ? "/" : escape;
    const character = String.fromCharCode(parseInt(digits, 16));
    return character < " " || '"\\'.includes(character) ? JSON.stringify(character).slice(1, -1) : character;
  });
}

/** Control characters and direction overrides become escapes, so that text cannot hide or reorder its neighbours. */
export function visible(text: string): string {
  return text.replace(
    /(?![\t\n\r])[\p{Cc}\p{Cs}\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The library words its reasons in lower case and with no full stop. */
export function sentence(reason: string): string {
  return reason.charAt(0).toUpperCase() + reason.slice(1) + (reason.endsWith(".") ? "" : ".");
}

/** A peer on this machine is known by its port. */
export function peerText(address: string): string {
  return visible(address.replace(/\b127\.0\.0\.1:/g, ":"));
}

export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).replace(/\p{Cs}$/u, "")}…` : text;
}

/** A text box turns CR LF and CR into LF. This makes the edit that gave `shown` in the `exact` text instead. */
export function edited(exact: string, shown: string): string {
  if (!exact.includes("\r")) return shown;
  const units = exact.match(/\r\n|[^]/g) ?? [];
  const isSame = (unit = "", character = ""): boolean => (unit.startsWith("\r") ? "\n" : unit) === character;
  const most = Math.min(units.length, shown.length);
  let [head, tail] = [0, 0];
  while (head < most && isSame(units[head], shown[head])) head++;
  while (head + tail < most && isSame(units.at(-1 - tail), shown.at(-1 - tail))) tail++;
  return [...units.slice(0, head), shown.slice(head, shown.length - tail), ...units.slice(units.length - tail)].join(
    "",
  );
}

export function spacedHex(hex: string): string {
  return hex.replace(/(..)(?!$)/g, "$1 ");
}

export function bytesOfHex(text: string): Uint8Array<ArrayBuffer> {
  const digits = text.replace(/\s/g, "");
  const stray = /[^0-9a-f]/iu.exec(digits);
  if (stray) throw new Error(`"${stray[0]}" is not a hexadecimal digit.`);
  if (digits.length % 2 !== 0) throw new Error("Each byte takes two hexadecimal digits, and one is left over.");
  return new Uint8Array(digits.length / 2).map((_, index) => parseInt(digits.slice(index * 2, index * 2 + 2), 16));
}

export function hexOfBytes(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
