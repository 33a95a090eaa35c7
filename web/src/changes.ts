import { childrenOf, write, type Json, type Path } from "./json";

/** An added value has no `before`, and a removed one no `after`. */
export interface Change {
  path: Path;
  before?: Json;
  after?: Json;
}

/** The innermost differences. Values are compared by their text, and keys regardless of their order. */
export function changesBetween(before: Json, after: Json): Change[] {
  const changes: Change[] = [];
  const compare = (path: Path, old?: Json, now?: Json): void => {
    if (!old || !now || old.kind !== now.kind || "text" in now) {
      if (!old || !now || write(old) !== write(now)) changes.push({ path, before: old, after: now });
      return;
    }
    const olds = new Map(childrenOf(old));
    const nows = new Map(childrenOf(now));
    for (const step of new Set([...nows.keys(), ...olds.keys()])) {
      compare([...path, step], olds.get(step), nows.get(step));
    }
  };
  compare([], before, after);
  return changes;
}
