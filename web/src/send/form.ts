// A control for each field of a message. It edits the message in place, and what is not edited keeps its exact text.
// It judges nothing: the library's reader does, and `blame` shows its reason at the field.
import { at, bodyOf, parse, pathText, valuesAround, write } from "../data/json";
import type { Json, JsonArray, JsonObject, Member, Scalar } from "../data/json";
import type { Path } from "../data/scan";
import { Shape } from "../data/schema";
import { reasonOf, visible } from "../data/words";
import { button, element, icon, iconButton, setOptions, type Child } from "../widgets/dom";
import { leafControl } from "./leaves";

/** Objects and lists past this many fields are edited as JSON. */
const mostFields = 300;

/** One place for a value. */
interface Slot {
  label: string;
  path: Path;
  shape: Shape;
  value: Json;
  /** Told of each edit, with the value that now stands there. */
  set: (value: Json) => void;
  before?: () => Child;
  after?: () => Child;
  /** An optional list or object that is left out shows no fields. */
  isAbsent?: () => boolean;
  /** What was entered under each alternative, for coming back to it. */
  earlier?: Map<string, Json>;
}

/** The alternative to show a value as. A class is told by its `Type` or tag, and the bare base is the last resort. */
function alternativeFor(value: Json, alternatives: Shape[]): Shape | undefined {
  const suited = alternatives.filter((one) => one.suits(value));
  const isNamed = (one: Shape): boolean => one.keys.some((key) => one.field(key).constant);
  return suited.find(isNamed) ?? suited[0];
}

/** The other class's example, with what was entered in the fields that they share. */
function converted(old: Json, shape: Shape): Json {
  const example = shape.example();
  const [body, bodyShape] = shape.isEnvelope ? [bodyOf(example), shape.field("Body")] : [example, shape];
  for (const member of body.kind === "object" ? body.members : []) {
    const [kept, field] = [at(bodyOf(old), member[0]), bodyShape.field(member[0])];
    if (kept && !field.constant && !member[0].startsWith("$")) member[1] = kept;
  }
  return example;
}

/** Puts the cursor in a new field, ready to type over its first value. */
function enter(field: Element | null | undefined): void {
  const control = field?.querySelector<HTMLElement>(".control > :is(input, select, textarea)");
  (control ?? field?.querySelector("button"))?.focus();
  if (control instanceof HTMLInputElement) control.select();
}

export class Form {
  readonly root = element("div", "form");
  private readonly rows = new WeakMap<Json, HTMLElement>();
  /** Values that were typed as JSON, and that the library has yet to read. */
  private readonly typed = new Set<Scalar>();
  private fieldsLeft = mostFields;

  /** `shape` is that of the message without its envelope. */
  constructor(
    private message: Json,
    shape: Shape,
    private readonly edited: () => void,
  ) {
    const value = bodyOf(message);
    const envelope = value !== message && message.kind === "object" ? message : undefined;
    const set = (next: Json): void => {
      const body = envelope?.members.findLast(([key]) => key === "Body");
      if (body) body[1] = next;
      else this.message = next;
    };
    this.root.addEventListener("input", () => this.clearFaults());
    this.root.append(this.field({ label: "Value", path: [], shape, value, set }));
  }

  /** As it stands, which need not be JSON. */
  get text(): string {
    return write(this.message);
  }

  /** Has what was typed as JSON read, so that it cannot spill out of its field. Throws the first fault. */
  async settle(read: (text: string) => Promise<string>): Promise<string> {
    this.clearFaults();
    for (const value of this.typed) {
      const { text } = value;
      if (!this.rows.get(value)?.isConnected) continue;
      try {
        const settled = await read(text);
        if (value.text === text) this.typed.delete(Object.assign(value, { text: settled }));
      } catch (error) {
        const reason = reasonOf(error).replace(/^Line 1, column \d+: /, "");
        throw new Error(`${this.blameValue([value], reason)}: ${reason}`);
      }
    }
    return this.text;
  }

  /** Shows the reason at the field that lies at this column of the text. */
  blame(column: number, reason: string): void {
    const offset = Array.from(this.text)
      .slice(0, Math.max(0, column - 1))
      .join("").length;
    this.blameValue(valuesAround(this.message, offset), reason);
  }

  private clearFaults(): void {
    for (const fault of this.root.querySelectorAll(".fault")) fault.remove();
    for (const control of this.root.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
  }

  /** At the innermost that has a row. Returns the field's name. */
  private blameValue(values: Json[], reason: string): string {
    const row = values.map((value) => this.rows.get(value)).findLast((one) => one?.isConnected);
    if (!row || row.hidden) return "Value";
    const fault = element("p", "fault", visible(reason));
    const control = row.querySelector<HTMLElement>(".control > :is(input, select, textarea)");
    row.after(fault);
    control?.setAttribute("aria-invalid", "true");
    control?.focus();
    fault.scrollIntoView({ block: "nearest" });
    return row.dataset.name ?? "";
  }

  private field(slot: Slot): HTMLElement {
    const name = pathText(slot.path) || slot.label;
    const { value } = slot;
    const alternatives = slot.shape.alternatives;
    const shape = alternatives.length > 0 ? (alternativeFor(value, alternatives) ?? new Shape()) : slot.shape;
    const root = element("div", "field");
    const redraw = (next: Json, focus: string): void => {
      slot.set(next);
      this.edited();
      this.fieldsLeft = mostFields;
      const fresh = this.field({ ...slot, value: next });
      root.replaceWith(fresh);
      [...fresh.querySelectorAll<HTMLElement>("[aria-label]")].find(({ ariaLabel }) => ariaLabel === focus)?.focus();
    };

    const [body, bodyShape] = shape.isEnvelope ? [bodyOf(value), shape.field("Body")] : [value, shape];
    const isContainer = !("text" in body);
    const members = isContainer && !slot.isAbsent?.() ? this.membersOf(body, bodyShape, slot.path, name) : undefined;
    const isNull = value.kind === "null" && shape.type === "null" && alternatives.length > 1;
    const hasControl = !members && !isNull && !(isContainer && slot.isAbsent?.());
    const control = hasControl && this.leaf({ ...slot, shape }, name);
    const chooser = alternatives.length > 1 && this.chooser(slot, alternatives, shape, name, redraw);

    const title = visible(shape.description ?? slot.shape.description ?? name);
    const label = element("span", { class: "name", title }, slot.before?.(), element("span", {}, visible(slot.label)));
    const row = element("div", { class: "line", "data-name": name }, label);
    row.append(element("div", "control", control, chooser, slot.after?.()));
    row.classList.toggle("heading", isContainer && !hasControl);
    row.hidden = slot.path.length === 0 && members !== undefined && !chooser;
    for (const one of [value, body]) this.rows.set(one, row);
    root.append(row, ...(members ? [members] : []));
    return root;
  }

  private leaf(slot: Slot, name: string): HTMLElement {
    const own: Scalar = "text" in slot.value ? slot.value : { kind: "number", text: "" };
    const control = leafControl(slot.value, slot.shape, (next, isTyped) => {
      slot.set(Object.assign(own, next));
      this.rows.set(own, control.closest(".line") ?? control);
      if (isTyped) this.typed.add(own);
      this.edited();
    });
    control.ariaLabel = name;
    return control;
  }

  /** A switch for null where there is one other alternative, and otherwise a menu. */
  private chooser(
    slot: Slot,
    alternatives: Shape[],
    chosen: Shape,
    name: string,
    redraw: (value: Json, focus: string) => void,
  ): HTMLElement {
    const earlier = (slot.earlier ??= new Map<string, Json>());
    const index = alternatives.indexOf(chosen);
    const choose = (wanted: number, label: string): void => {
      const shape = alternatives[wanted];
      earlier.set(String(index), slot.value);
      if (shape) redraw(earlier.get(String(wanted)) ?? converted(slot.value, shape), label);
    };
    const nothing = alternatives.findIndex(({ type }) => type === "null");
    if (alternatives.length === 2 && nothing >= 0) {
      const attributes = {
        class: "switch",
        "aria-label": `${name} is null`,
        "aria-pressed": String(index === nothing),
      };
      return button(attributes, () => choose(index === nothing ? 1 - nothing : nothing, `${name} is null`), "null");
    }
    const menu = element("select", { "aria-label": `Kind of ${name}` });
    const options = alternatives.map((one, n): [string, string] => [String(n), visible(one.name)]);
    setOptions(menu, index < 0 ? [["-1", "other"], ...options] : options);
    menu.value = String(index);
    menu.addEventListener("change", () => choose(Number(menu.value), `Kind of ${name}`));
    return menu;
  }

  private membersOf(value: JsonArray | JsonObject, shape: Shape, path: Path, name: string): HTMLElement | undefined {
    if (value.kind === "array" && value.flat) return undefined;
    const size = value.kind === "array" ? value.items.length : value.members.length;
    const isShapeless = value.kind === "object" && size === 0 && shape.keys.length === 0 && !shape.entries;
    if (size > this.fieldsLeft || isShapeless || !shape.suits(value)) return undefined;
    this.fieldsLeft -= size;
    const group = element("div", { class: "members", role: "group", "aria-label": `Fields of ${name}` });
    if (value.kind === "array") this.fillList(group, value, shape, path, name);
    else this.fillObject(group, value, shape, path, name);
    return group;
  }

  private fillList(group: HTMLElement, list: JsonArray, shape: Shape, path: Path, name: string): void {
    const { items } = list;
    const change = (edit: () => unknown): void => {
      edit();
      this.edited();
      this.fieldsLeft = mostFields;
      this.fillList(group, list, shape, path, name);
    };
    const remove = (index: number): void => {
      change(() => items.splice(index, 1));
      group.querySelector<HTMLElement>(":scope > .more")?.focus();
    };
    const append = (): void => {
      const [item, last] = [shape.item(items.length), items.at(-1)];
      const isKnown = item.type !== undefined || item.alternatives.length > 0 || item.choices;
      change(() => items.push(isKnown || !last ? item.example() : parse(write(last))));
      enter(group.children[items.length - 1]);
    };
    const rows = items.map((value, index) =>
      this.field({
        label: String(index),
        path: [...path, index],
        shape: shape.item(index),
        value,
        set: (next) => (items[index] = next),
        after: () => !shape.hasFixedLength && iconButton("close", `Remove ${name}[${index}]`, () => remove(index)),
      }),
    );
    const more = button({ class: "more", "aria-label": `Add to ${name}` }, append, icon("plus"), "Add an item");
    group.replaceChildren(...rows, ...(shape.hasFixedLength ? [] : [more]));
  }

  private fillObject(group: HTMLElement, object: JsonObject, shape: Shape, path: Path, name: string): void {
    // The class's fields that the value lacks are offered too, each after the field that comes before it.
    const all = [...object.members];
    let place = 0;
    for (const key of shape.keys) {
      const index = all.findIndex(([own]) => own === key);
      if (index >= 0) place = index + 1;
      else if (!key.startsWith("$")) all.splice(place++, 0, [key, shape.field(key).example()]);
    }
    const include = (member: Member, isIncluded: boolean): void => {
      object.members = all.filter((one) => (one === member ? isIncluded : object.members.includes(one)));
    };
    const isShown = ([key, value]: Member): boolean => {
      const constant = shape.field(key).constant;
      return !constant || write(constant) !== write(value) || !at(object, key);
    };
    const rowOf = (member: Member): HTMLElement => {
      // A key that the class does not have, or one of a map, can be taken out.
      const isOptional = shape.isOptional(member[0]) || (shape.type === "object" && !shape.keys.includes(member[0]));
      return this.memberField(member, shape, path, isOptional || !object.members.includes(member), {
        isIncluded: () => object.members.includes(member),
        include: (isIncluded) => include(member, isIncluded),
      });
    };
    group.append(...all.filter(isShown).map(rowOf));
    if (!shape.entries) return;

    const key = element("input", { class: "mono", placeholder: "New key", "aria-label": `New key of ${name}` });
    const add = (): void => {
      if (key.value === "" || all.some(([own]) => own === key.value)) {
        key.focus();
        return;
      }
      const member: Member = [key.value, shape.field(key.value).example()];
      all.push(member);
      include(member, true);
      this.edited();
      key.value = "";
      enter(adder.insertAdjacentElement("beforebegin", rowOf(member)));
    };
    key.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      event.stopPropagation();
      add();
    });
    const more = button({ class: "more", "aria-label": `Add to ${name}` }, add, icon("plus"), "Add");
    const adder = group.appendChild(element("div", "adder", key, more));
  }

  /** A field that may be left out has a box to tick, which an edit ticks too. */
  private memberField(
    member: Member,
    owner: Shape,
    ownerPath: Path,
    isOptional: boolean,
    presence: { isIncluded: () => boolean; include: (isIncluded: boolean) => void },
  ): HTMLElement {
    const path = [...ownerPath, member[0]];
    const box = element("input", {
      type: "checkbox",
      "aria-label": `Include ${pathText(path)}`,
      title: "Send this field",
    });
    const set = (value: Json): void => {
      member[1] = value;
      presence.include((box.checked = true));
    };
    const make = (): HTMLElement =>
      this.field({
        label: member[0],
        path,
        shape: owner.field(member[0]),
        value: member[1],
        set,
        before: () => isOptional && box,
        isAbsent: () => !presence.isIncluded(),
      });
    box.checked = presence.isIncluded();
    box.addEventListener("change", () => {
      presence.include(box.checked);
      this.edited();
      this.fieldsLeft = mostFields;
      const old = box.closest(".field");
      old?.replaceWith(make());
      box.focus();
    });
    return make();
  }
}
