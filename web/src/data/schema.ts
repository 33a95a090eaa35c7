// What a form needs to know of a schema: its fields, their controls and their first values. The schema is the
// library's own description of the classes that it loaded. Nothing here judges a value; the server does.
import { at, childrenOf, jsonString, parse, stringAt, write, type Json, type Member } from "./json";

/** Bounds the work on a schema whose classes hold each other many times over. */
const mostFields = 2000;
const mostNestedChoices = 3;

const blanks: Record<string, string | undefined> = { integer: "0", number: "0", boolean: "false", string: '""' };
const typeWords: Record<string, string | undefined> = { integer: "whole number", string: "text", array: "list" };
/** Stands for the name of a root that has no title. Its messages have no envelope. */
export const untitled = "(schema)";

function itemsAt(value: Json | undefined, key: string): Json[] {
  return childrenOf(at(value, key)).map(([, item]) => item);
}

function stringsOf(value: Json | undefined): string[] {
  return (value?.kind === "array" ? value.items : [value]).flatMap((item) => stringAt(item) ?? []);
}

/** The schemas of one value. With none, nothing is known of it. */
export class Shape {
  /** With all that they refer to or inherit, bases first. */
  private readonly parts: Json[] = [];
  private readonly definitionName: string | undefined;
  private cachedFields: Map<string, Json[]> | undefined;

  constructor(
    private readonly definitions = new Map<string, Json>(),
    schemas: Json[] = [],
  ) {
    const seen = new Set<Json>();
    const nameIn = (schema: Json | undefined): string | undefined => {
      const step = stringAt(schema, "$ref")?.split("/").at(-1);
      return step && decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~");
    };
    const add = (schema: Json | undefined): void => {
      if (!schema || seen.has(schema)) return;
      seen.add(schema);
      [definitions.get(nameIn(schema) ?? ""), ...itemsAt(schema, "allOf")].forEach(add);
      this.parts.push(schema);
    };
    schemas.forEach(add);
    this.definitionName = nameIn(schemas.at(-1));
  }

  static of(document: Json): Shape {
    const definitions = childrenOf(at(document, "$defs")).map(([name, schema]): Member => [String(name), schema]);
    return new Shape(new Map(definitions), [document]);
  }

  /** The first that is not null. */
  get type(): string | undefined {
    const names = stringsOf(this.keyword("type"));
    return names.find((name) => name !== "null") ?? names[0] ?? (this.fields.size > 0 ? "object" : undefined);
  }

  get choices(): Json[] | undefined {
    const choices = this.keyword("enum");
    return choices?.kind === "array" ? choices.items : undefined;
  }

  /** The only value that it can have, as a tag or the `Type` of an envelope has. */
  get constant(): Json | undefined {
    return this.keyword("const");
  }

  get description(): string | undefined {
    return stringAt(this.keyword("description"));
  }

  get isEnvelope(): boolean {
    return this.fields.has("Body") && this.field("Type").constant !== undefined;
  }

  /** What to call it among alternatives. */
  get name(): string {
    const tag = this.keys.map((key) => stringAt(this.field(key).constant)).find(Boolean);
    return tag ?? this.definitionName ?? typeWords[this.type ?? ""] ?? this.type ?? "any";
  }

  get keys(): string[] {
    return [...this.fields.keys()];
  }

  /** The shape of the values of a map. */
  get entries(): Shape | undefined {
    const others = this.keyword("additionalProperties");
    return others?.kind === "object" && this.fields.size === 0 ? this.child([others]) : undefined;
  }

  get hasFixedLength(): boolean {
    return this.count("minItems") === this.count("maxItems");
  }

  /** What a pointer, an optional or a variant can hold, without the forms that only refer or wrap. Often none. */
  get alternatives(): Shape[] {
    return this.alternativesWithin(mostNestedChoices);
  }

  field(key: string): Shape {
    return this.entries ?? this.child(this.fields.get(key) ?? []);
  }

  /** Whether the library would leave the key out until it has a value. */
  isOptional(key: string): boolean {
    const isRequired = this.parts.some((part) => stringsOf(at(part, "required")).includes(key));
    const field = this.field(key);
    return this.fields.has(key) && !isRequired && (field.keyword("x-optional") !== undefined || !field.initial);
  }

  item(index: number): Shape {
    const item = at(this.keyword("prefixItems"), index) ?? this.keyword("items");
    return this.child(item ? [item] : []);
  }

  /** Whether its controls can show the value. */
  suits(value: Json): boolean {
    const types = stringsOf(this.keyword("type")).map((name) => (name === "integer" ? "number" : name));
    if (types.length > 0 && !types.includes(value.kind)) return false;
    return this.keys.every((key) => {
      const [wanted, given] = [this.field(key).constant, at(value, key)];
      return !wanted || (given ? write(given) === write(wanted) : this.isOptional(key) || key === "$version");
    });
  }

  /** A new value, with every field at its default. */
  example(): Json {
    return this.exampleWithin([], { fields: mostFields });
  }

  private get initial(): Json | undefined {
    const isStruct = this.definitionName !== undefined && this.fields.size > 0;
    return this.keyword("default") ?? this.constant ?? (isStruct ? parse("{}") : undefined);
  }

  private get fields(): Map<string, Json[]> {
    if (this.cachedFields) return this.cachedFields;
    const fields = new Map<string, Json[]>();
    for (const [key, field] of this.parts.flatMap((part) => childrenOf(at(part, "properties")))) {
      if (key !== "$id" && key !== "$ref") fields.set(String(key), [...(fields.get(String(key)) ?? []), field]);
    }
    return (this.cachedFields = fields);
  }

  private alternativesWithin(depth: number): Shape[] {
    if (depth === 0 || this.fields.size > 0) return [];
    const own = this.parts.flatMap((part) => [...itemsAt(part, "anyOf"), ...itemsAt(part, "oneOf")]);
    const isPlumbing = (schema: Json): boolean =>
      stringsOf(at(schema, "required")).some((key) => ["$ref", "$id", "$value"].includes(key));
    // An enum of C++ takes numbers too.
    const wanted = (this.keyword("x-values") ? own.slice(0, 1) : own).filter((schema) => !isPlumbing(schema));
    return wanted.flatMap((schema) => {
      const shape = this.child([schema]);
      const inner = shape.alternativesWithin(depth - 1);
      return inner.length > 0 ? inner : [shape];
    });
  }

  private child(schemas: Json[]): Shape {
    return new Shape(this.definitions, schemas);
  }

  private keyword(name: string): Json | undefined {
    return this.parts.map((part) => at(part, name)).findLast(Boolean);
  }

  private count(name: string): number {
    const count = this.keyword(name);
    return count ? Number(write(count)) : NaN;
  }

  private exampleWithin(enclosing: Json[], room: { fields: number }): Json {
    const given = this.keyword("default") ?? this.constant ?? this.choices?.[0];
    if (given && !(given.kind === "object" && this.fields.size > 0)) return parse(write(given));
    if (--room.fields < 0) return parse("null");
    const alternative = this.alternatives.find(({ type }) => type !== "null");
    if (alternative) return alternative.exampleWithin(enclosing, room);

    const minimum = this.keyword("minimum");
    const blank = minimum && this.count("minimum") > 0 ? write(minimum) : blanks[this.type ?? ""];
    if (blank) return parse(blank);
    if (this.type === "array") {
      const items: Json[] = [];
      while (items.length < this.count("minItems") && room.fields > 0) {
        items.push(this.item(items.length).exampleWithin(enclosing, { fields: Math.min(50, --room.fields) }));
      }
      return { kind: "array", items };
    }
    const own = this.parts.findLast((part) => at(part, "properties"));
    if (this.type !== "object" || (own && enclosing.includes(own))) return parse("null");

    const inside = own ? [...enclosing, own] : enclosing;
    const members = this.keys.flatMap((key): Member[] => {
      const value = at(given, key);
      if (value) return [[key, parse(write(value))]];
      const isLeftOut = this.isOptional(key) && !this.field(key).keyword("default");
      return isLeftOut ? [] : [[key, this.field(key).exampleWithin(inside, room)]];
    });
    // Without it, a reader would take the object for the first version and upgrade it.
    const version = at(own, "x-version");
    if (version && !this.fields.has("$version")) members.unshift(["$version", parse(write(version))]);
    return { kind: "object", members };
  }
}

/** The classes that can be sent, as messages to fill in. */
export class Classes {
  private readonly messages = new Map<string, Shape>();

  constructor(private readonly setup: { schema: string; root_schema: string; envelope: boolean; tag: string }) {
    if (setup.root_schema) this.messages.set(untitled, Shape.of(parse(setup.root_schema)));
    for (const message of setup.schema ? Shape.of(parse(setup.schema)).alternatives : []) {
      if (message.type !== "null") this.messages.set(message.name, message);
    }
  }

  get names(): string[] {
    return [...this.messages.keys()];
  }

  /** Of a message of that class without its envelope. */
  shapeOf(name: string): Shape {
    const message = this.messages.get(name) ?? new Shape();
    return message.isEnvelope ? message.field("Body") : message;
  }

  /** A whole message, as the address would have it name its class. */
  example(name: string): Json | undefined {
    const message = this.messages.get(name);
    if (!message?.isEnvelope) return message?.example();
    const body = this.shapeOf(name).example();
    const { tag, envelope } = this.setup;
    if (!tag || body.kind !== "object") return envelope ? message.example() : body;
    return { kind: "object", members: [[tag, jsonString(name)], ...body.members.filter(([key]) => key !== tag)] };
  }
}
