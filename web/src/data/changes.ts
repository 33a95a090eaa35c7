import { childrenOf, write, type Json } from "./json";
import type { Path } from "./scan";
import { readable, shortened } from "./words";

/** An added value has no `before`, and a removed one no `after`. */
export interface Change {
  path: Path;
  before?: Json;
  after?: Json;
}

export const mostChanges = 10_000;
const shown = { characters: 200, beforeDifference: 24 };

/** The first of the innermost differences. Numbers are compared by their text, and keys regardless of their order. */
export function changesBetween(before: Json, after: Json): Change[] {
  const changes: Change[] = [];
  const compare = (path: Path, old?: Json, now?: Json): void => {
    if (!old || !now || old.kind !== now.kind || "text" in now) {
      if (!old || !now || readable(write(old)) !== readable(write(now)))
        changes.push({ path, before: old, after: now });
      return;
    }
    if (old.kind === "array" && now.kind === "array") {
      if (old.flat && old.flat === now.flat) return;
      const [olds, nows] = [old.items, now.items];
      for (let index = 0; index < Math.max(olds.length, nows.length) && changes.length < mostChanges; index++) {
        compare([...path, index], olds[index], nows[index]);
      }
      return;
    }
    const olds = new Map(childrenOf(old));
    const nows = new Map(childrenOf(now));
    for (const step of new Set([...nows.keys(), ...olds.keys()])) {
      if (changes.length < mostChanges) compare([...path, step], olds.get(step), nows.get(step));
    }
  };
  compare([], before, after);
  return changes;
}

/** Each side's text. Long ones start shortly before their first difference. */
export function excerptsOf({ before, after }: Change): [before?: string, after?: string] {
  const [old, now] = [before, after].map((value) => value && readable(write(value)));
  let same = 0;
  if (old && now && Math.max(old.length, now.length) > shown.characters) {
    while (same < old.length && old[same] === now[same]) same++;
  }
  const start = Math.max(0, same - shown.beforeDifference);
  const excerpt = (text?: string): string | undefined =>
    text && (start > 0 ? "…" : "") + shortened(text.slice(start), shown.characters);
  return [excerpt(old), excerpt(now)];
}
