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

/** Local time, as `14:03:09.250`. */
export function clock(milliseconds: number): string {
  const date = new Date(milliseconds);
  return `${date.toTimeString().slice(0, 8)}.${String(date.getMilliseconds()).padStart(3, "0")}`;
}

/** Control characters and direction overrides become escapes, so that text cannot hide or reorder its neighbours. */
export function visible(text: string): string {
  return text.replace(
    /(?![\t\n\r])[\p{Cc}\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The library words its reasons in lower case and with no full stop. */
export function sentence(reason: string): string {
  return reason.charAt(0).toUpperCase() + reason.slice(1) + (reason.endsWith(".") ? "" : ".");
}

export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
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
