// The control for one plain value.
import { jsonString, parse, write, type Json, type Scalar } from "../data/json";
import { unquoted } from "../data/scan";
import type { Shape } from "../data/schema";
import { edited, readable, visible } from "../data/words";
import { element, setOptions } from "../widgets/dom";

/** `isTyped` means that the text is as the user typed it, and may not be JSON. */
type Listener = (value: Scalar, isTyped: boolean) => void;

function menuOf(value: Json, choices: Json[], changed: Listener): HTMLElement {
  const menu = element("select");
  const texts = [...new Set([...choices, value].map((choice) => write(choice)))];
  setOptions(
    menu,
    texts.map((text) => [text, visible(text.startsWith('"') ? unquoted(text) : text)]),
  );
  menu.value = write(value);
  menu.addEventListener("change", () =>
    changed({ kind: parse(menu.value).kind as Scalar["kind"], text: menu.value }, false),
  );
  return menu;
}

function checkBoxOf(value: Scalar, changed: Listener): HTMLElement {
  const box = element("input", { type: "checkbox" });
  box.checked = value.text === "true";
  box.addEventListener("change", () => changed({ kind: "boolean", text: String(box.checked) }, false));
  return box;
}

function textBoxOf(text: string, changed: (text: string) => void): HTMLElement {
  const box = element(/[\r\n]/.test(text) ? "textarea" : "input", { class: "mono", spellcheck: "false" });
  let exact = (box.value = text);
  box.addEventListener("input", () => changed((exact = edited(exact, box.value))));
  return box;
}

/** JSON has no such numbers, and the library writes them as text. */
function withQuotedInfinity(text: string): string {
  if (/^\s*nan\s*$/i.test(text)) return '"NaN"';
  return text.replace(/^\s*\+?(-?)inf(inity)?\s*$/i, '"$1Infinity"');
}

/** What has no control of its own, or does not suit its shape, is typed as JSON. */
export function leafControl(value: Json, shape: Shape, changed: Listener): HTMLElement {
  const isNumber = shape.type === "number" || shape.type === "integer";
  if (shape.choices) return menuOf(value, shape.choices, changed);
  if (value.kind === "boolean" && shape.suits(value)) return checkBoxOf(value, changed);
  if (value.kind === "string" && shape.suits(value) && !isNumber) {
    return textBoxOf(unquoted(value.text), (text) => changed(jsonString(text), false));
  }
  return textBoxOf(readable(write(value)), (text) =>
    changed({ kind: "number", text: isNumber ? withQuotedInfinity(text) : text }, true),
  );
}
