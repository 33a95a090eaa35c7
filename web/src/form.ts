// A control for each field of a message. What is not edited keeps its exact text.
import { button, element, fill, icon, iconButton, setOptions } from "./dom";
import { jsonString, parse, pathText, tryParse, unquoted, write, type Json, type Path } from "./json";
import type { FieldRule } from "./schema";
import { reasonOf, visible } from "./words";

/** Objects and lists past this many fields are edited as JSON, as are lists of plain values. */
const mostFields = 300;

interface Field {
  control: HTMLElement;
  /** Throws if the control holds something invalid. */
  read: () => Json;
}

function choiceField(value: Json, choices: Json[]): Field {
  const control = element("select");
  const texts = new Set([...choices, value].map((choice) => write(choice)));
  setOptions(
    control,
    [...texts].map((text) => [text, visible(text.startsWith('"') ? unquoted(text) : text)]),
  );
  control.value = write(value);
  return { control, read: () => parse(control.value) };
}

function booleanField(value: Json): Field {
  const control = element("input", { type: "checkbox" });
  control.checked = write(value).toLowerCase() === "true";
  return { control, read: () => ({ kind: "boolean", text: String(control.checked) }) };
}

function typedField(value: Json, text: string, convert: (text: string) => Json): Field {
  const control = element(text.includes("\n") ? "textarea" : "input", { class: "mono", spellcheck: "false" });
  control.value = text;
  const untouched = control.value;
  return { control, read: () => (control.value === untouched ? value : convert(control.value)) };
}

const wholeNumber = /^-?\d+$/;

/** Exact for whole numbers of any length. */
function magnitudeOf(number: Json): bigint | number {
  const text = write(number);
  return wholeNumber.test(text) ? BigInt(text) : Number(text);
}

function numberOf(text: string, { isInteger, minimum, maximum }: FieldRule): Json {
  const number = tryParse(text);
  if (number?.kind !== "number") throw new Error(`"${text}" is not a number.`);
  if (isInteger && !wholeNumber.test(number.text)) throw new Error(`${text} is not a whole number.`);
  if (minimum && magnitudeOf(number) < magnitudeOf(minimum)) throw new Error(`the least is ${write(minimum)}.`);
  if (maximum && magnitudeOf(number) > magnitudeOf(maximum)) throw new Error(`the most is ${write(maximum)}.`);
  return number;
}

function leafField(value: Json, rule: FieldRule): Field {
  if (rule.choices) return choiceField(value, rule.choices);
  if (value.kind === "boolean") return booleanField(value);
  if (value.kind === "string") return typedField(value, unquoted(value.text), jsonString);
  if (value.kind === "number") return typedField(value, value.text, (text) => numberOf(text, rule));
  return typedField(value, write(value), parse);
}

export class Form {
  readonly root = element("div", "form");
  /** Throws an error that names the field, and puts the cursor there. */
  readonly read: () => Json;
  private fieldsLeft = mostFields;

  constructor(
    value: Json,
    private readonly ruleFor: (path: Path) => FieldRule,
    /** Runs a change, and shows what it throws. */
    private readonly attempt: (change: () => void) => void,
  ) {
    this.read = this.add(this.root, "Value", value, []);
  }

  private add(parent: HTMLElement, label: string, value: Json, path: Path): () => Json {
    if (value.kind === "array" && value.items.length * 4 < this.fieldsLeft) {
      const item = this.ruleFor(path).item ?? value.items.at(-1);
      if (item?.kind === "object") return this.addList(parent, label, value.items, item, path);
    }
    if (value.kind !== "object" || value.members.length === 0 || value.members.length > this.fieldsLeft) {
      return this.addLeaf(parent, label, value, path);
    }
    this.fieldsLeft -= value.members.length;
    const group =
      path.length === 0 ? parent : parent.appendChild(element("fieldset", {}, element("legend", {}, visible(label))));
    const members = value.members.map(([key, child]) => ({ key, read: this.add(group, key, child, [...path, key]) }));
    return () => ({ kind: "object", members: members.map(({ key, read }) => [key, read()]) });
  }

  private addList(parent: HTMLElement, label: string, first: Json[], newItem: Json, path: Path): () => Json {
    const group = parent.appendChild(element("fieldset"));
    const name = pathText(path) || label;
    let readers: (() => Json)[] = [];
    const read = (): Json[] => readers.map((readItem) => readItem());
    const show = (items: Json[]): void => {
      fill(group, element("legend", {}, visible(label)));
      this.fieldsLeft -= items.length;
      readers = items.map((item, index) => {
        const row = group.appendChild(element("div", "item"));
        const readItem = this.add(row, `Item ${index}`, item, [...path, index]);
        row.append(iconButton("close", `Remove ${name}[${index}]`, () => change((all) => all.splice(index, 1))));
        return readItem;
      });
      group.append(more);
    };
    const change = (edit: (items: Json[]) => unknown): void => {
      this.attempt(() => {
        const items = read();
        edit(items);
        this.fieldsLeft = mostFields;
        show(items);
        more.focus();
      });
    };
    const append = (): void => change((all) => all.push(newItem));
    const more = button({ class: "more", "aria-label": `Add to ${name}` }, append, icon("plus"), "Add an item");
    show(first);
    return () => ({ kind: "array", items: read() });
  }

  private addLeaf(parent: HTMLElement, label: string, value: Json, path: Path): () => Json {
    const rule = this.ruleFor(path);
    const { control, read } = leafField(value, rule);
    const name = pathText(path) || label;
    control.setAttribute("aria-label", name);
    parent.append(element("label", { title: rule.description ?? name }, element("span", {}, visible(label)), control));
    return () => {
      control.removeAttribute("aria-invalid");
      try {
        return read();
      } catch (error) {
        control.setAttribute("aria-invalid", "true");
        control.focus();
        throw new Error(`${name}: ${reasonOf(error)}`);
      }
    };
  }
}
