// The classes of a JSON Schema, as messages to fill in.
import { at, childrenOf, stringAt, unquoted, write, type Json, type JsonObject, type Path, type Step } from "./json";

/** Bounds the work on a schema whose classes hold each other many times over. */
const mostFields = 2000;

const blanks: Record<string, string | undefined> = { integer: "0", number: "0", boolean: "false", string: '""' };
/** Stands for the name of a root that has no title. Its messages have no envelope. */
export const untitled = "(schema)";
const nothing: Json = { kind: "null", text: "null" };

/** What a schema says about one field. */
export interface FieldRule {
  choices?: Json[];
  isInteger?: boolean;
  minimum?: Json;
  maximum?: Json;
  description?: string;
  /** A new item for a list. */
  item?: Json;
}

function itemsAt(value: Json, key: string): Json[] {
  return childrenOf(at(value, key)).map(([, item]) => item);
}

export class Schema {
  /** By name. */
  readonly classes = new Map<string, Json>();
  private readonly definitions: Json | undefined;
  private fieldsLeft = 0;

  constructor(private readonly root: Json | undefined) {
    this.definitions = at(root, "$defs") ?? at(root, "definitions") ?? at(root, "components", "schemas");
    const named = childrenOf(this.definitions);
    const title = stringAt(root, "title") ?? (at(root, "properties") && untitled);
    for (const [name, definition] of root && title ? [[title, root] as const, ...named] : named) {
      if (this.canBeSent(definition)) this.classes.set(String(name), definition);
    }
  }

  /** The class with every field at its default. */
  example(name: string): Json | undefined {
    const definition = this.classes.get(name);
    this.fieldsLeft = mostFields;
    return definition && this.valueOf([definition], []);
  }

  ruleFor(name: string, path: Path): FieldRule {
    const definition = this.classes.get(name);
    let parts = definition ? this.parts(definition) : [];
    for (const step of path) parts = this.childSchemas(parts, step).flatMap((child) => this.parts(child));
    const items = this.keyword(parts, "items");
    this.fieldsLeft = mostFields;
    const choices = this.keyword(parts, "enum");
    return {
      choices: choices?.kind === "array" ? choices.items : undefined,
      isInteger: this.typeOf(parts) === "integer",
      minimum: this.keyword(parts, "minimum"),
      maximum: this.keyword(parts, "maximum"),
      description: stringAt(this.keyword(parts, "description")),
      item: items?.kind === "object" ? this.valueOf([items], []) : undefined,
    };
  }

  /** A choice among classes, as the schema of a pointer is, has the fields of an envelope but is no class. */
  private canBeSent(definition: Json): boolean {
    const parts = this.parts(definition);
    const isChoice = !at(definition, "properties") && parts.some((part) => at(part, "anyOf") ?? at(part, "oneOf"));
    const isAbstract = write(at(definition, "x-abstract") ?? nothing) === "true";
    return !isChoice && !isAbstract && parts.some((part) => at(part, "properties"));
  }

  private childSchemas(parts: Json[], step: Step): Json[] {
    if (typeof step === "string") return this.properties(parts).get(step) ?? [];
    const item = at(this.keyword(parts, "prefixItems"), step) ?? this.keyword(parts, "items");
    return item ? [item] : [];
  }

  /** A schema with all that it refers to or inherits, bases first. Of alternatives, the first stands for all. */
  private parts(schema: Json, seen = new Set<Json>()): Json[] {
    if (seen.has(schema)) return [];
    seen.add(schema);
    const alternatives = [...itemsAt(schema, "anyOf"), ...itemsAt(schema, "oneOf")];
    const alternative = alternatives.find((option) => stringAt(option, "type") !== "null");
    const others = [this.target(stringAt(schema, "$ref")), ...itemsAt(schema, "allOf"), alternative];
    return [...others.flatMap((other) => (other ? this.parts(other, seen) : [])), schema];
  }

  private target(reference: string | undefined): Json | undefined {
    if (reference === undefined) return undefined;
    if (!reference.startsWith("#")) return at(this.definitions, reference);
    const steps = reference
      .replace(/(%[0-9a-f]{2})+/gi, percentDecoded)
      .split("/")
      .slice(1);
    return at(this.root, ...steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~")));
  }

  private keyword(parts: Json[], name: string): Json | undefined {
    return parts.map((part) => at(part, name)).findLast(Boolean);
  }

  private typeOf(parts: Json[]): string | undefined {
    const type = this.keyword(parts, "type");
    const names = (type?.kind === "array" ? type.items : [type]).map((name) =>
      name?.kind === "string" ? unquoted(name.text) : undefined,
    );
    return names.find((name) => name !== "null");
  }

  /** Each field with every schema that describes it. */
  private properties(parts: Json[]): Map<Step, Json[]> {
    const fields = new Map<Step, Json[]>();
    for (const [key, field] of parts.flatMap((part) => childrenOf(at(part, "properties")))) {
      if (key !== "$id" && key !== "$ref") fields.set(key, [...(fields.get(key) ?? []), field]);
    }
    return fields;
  }

  private leastItems(parts: Json[], enclosing: Json[]): Json[] {
    const least = Number(write(this.keyword(parts, "minItems") ?? nothing));
    const items: Json[] = [];
    while (items.length < least && --this.fieldsLeft > 0) {
      items.push(this.valueOf(this.childSchemas(parts, items.length), enclosing));
    }
    return items;
  }

  private valueOf(schemas: Json[], enclosing: Json[]): Json {
    const parts = schemas.flatMap((schema) => this.parts(schema));
    const given = this.keyword(parts, "default") ?? this.keyword(parts, "const") ?? at(this.keyword(parts, "enum"), 0);
    const fields = this.properties(parts);
    if (given && !(given.kind === "object" && fields.size > 0)) return given;

    const type = this.typeOf(parts) ?? "";
    const minimum = this.keyword(parts, "minimum");
    if (minimum && Number(write(minimum)) > 0) return minimum;
    const blank = blanks[type];
    if (blank) return { kind: type === "string" || type === "boolean" ? type : "number", text: blank };
    if (type === "array") return { kind: "array", items: this.leastItems(parts, enclosing) };
    if (type !== "object" && fields.size === 0) return nothing;

    const own = parts.findLast((part) => at(part, "properties"));
    this.fieldsLeft -= fields.size;
    if ((own && enclosing.includes(own)) || this.fieldsLeft < 0) return nothing;
    const inside = own ? [...enclosing, own] : enclosing;
    const object: JsonObject = { kind: "object", members: [] };
    // Without it, a reader would take the object for the first version and upgrade it.
    const version = at(own, "x-version");
    if (version && !fields.has("$version")) object.members.push(["$version", version]);
    for (const [key, field] of fields)
      object.members.push([String(key), at(given, key) ?? this.valueOf(field, inside)]);
    return object;
  }
}

function percentDecoded(escapes: string): string {
  return new TextDecoder().decode(Uint8Array.from(escapes.split("%").slice(1), (digits) => parseInt(digits, 16)));
}
