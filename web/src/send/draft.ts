// A message that is being written, as a form, JSON, text or hex. Going from one to another changes no byte.
import { readJson, type Bytes, type Format, type Misfit } from "../api";
import { at, bodyOf, parse, stringAt, write } from "../data/json";
import type { Classes } from "../data/schema";
import { bytesOfHex, edited, hexOfBytes, spacedHex } from "../data/words";
import { element, fill } from "../widgets/dom";
import { Form } from "./form";

export const modes = ["Form", "JSON", "Text", "Hex"] as const;
export type Mode = (typeof modes)[number];

/** Enough to bring a draft back. */
export interface Sheet {
  mode: Mode;
  text: string;
  /** The class that it was started from, or empty. */
  name: string;
  /** Whether it holds something that the user typed and has not sent. */
  isUnsent: boolean;
}

const placeholders = { Form: "", JSON: '{"Hello": 1}', Text: "Any text", Hex: "01 02 ff" };

export function textOf(bytes: Bytes): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export class Draft {
  readonly root = element("div", "body");
  private readonly editor = element("textarea", {
    class: "editor mono",
    "aria-label": "Message text",
    spellcheck: "false",
  });
  /** Its text is the editor's, with the CRs that an editor would lose. */
  private current: Sheet = { mode: "JSON", text: "", name: "", isUnsent: false };
  private form: Form | undefined;
  /** The bytes that were carried over from another mode, until the first edit. */
  private carried: Bytes | undefined;

  constructor(
    private readonly classes: Classes,
    private readonly tag: string,
    private readonly listeners: { edited: () => void; shown: () => void },
  ) {
    this.editor.addEventListener("input", () => {
      this.current.text = edited(this.current.text, this.editor.value);
      this.noteEdit();
    });
    this.editor.placeholder = placeholders.JSON;
    this.root.append(this.editor);
  }

  get sheet(): Sheet {
    return { ...this.current, text: this.form?.text ?? this.current.text };
  }

  get name(): string {
    return this.current.name;
  }

  /** While the server is being asked, typing would be overwritten. */
  set isLocked(isLocked: boolean) {
    for (const box of this.root.querySelectorAll<HTMLInputElement>("input, textarea")) box.readOnly = isLocked;
    this.editor.readOnly = isLocked;
  }

  /** The text of a form must be JSON that the server has read. */
  show(sheet: Sheet): void {
    this.current = { ...sheet };
    this.carried = this.form = undefined;
    if (sheet.mode === "Form") {
      const message = parse(sheet.text);
      const own = bodyOf(message) === message ? stringAt(at(message, this.tag)) : stringAt(message, "Type");
      this.form = new Form(message, this.classes.shapeOf(own ?? sheet.name), () => this.noteEdit());
    } else {
      this.editor.value = sheet.text;
      this.editor.placeholder = placeholders[sheet.mode];
      this.editor.setSelectionRange(0, 0);
    }
    fill(this.root, this.form?.root ?? this.editor);
    this.root.scrollTop = this.editor.scrollTop = 0;
    this.listeners.shown();
  }

  /** A form that was left with a fault in it comes back as JSON. */
  async restore(sheet: Sheet): Promise<void> {
    const json = sheet.mode === "Form" ? await readJson(sheet.text).catch(() => undefined) : sheet.text;
    this.show(json === undefined ? { ...sheet, mode: "JSON" } : { ...sheet, text: json });
  }

  /** Throws if the message cannot be shown in that mode. */
  async switchTo(mode: Mode): Promise<void> {
    if (mode === this.current.mode) return;
    const bytes = this.carried ?? (await this.bytes());
    let text = mode === "Hex" ? spacedHex(hexOfBytes(bytes)) : textOf(bytes);
    if (text === undefined) throw new Error("These bytes are not UTF-8, so they can only be edited as hex.");
    if (mode === "Form" && text.trim() === "") throw new Error("Choose a class, or write some JSON, to get a form.");
    if (mode === "Form") text = await readJson(text);
    if (mode === "JSON")
      text =
        (await readJson(text).then(
          (json) => write(parse(json), "  "),
          () => undefined,
        )) ?? text;
    this.show({ ...this.current, mode, text });
    this.carried = bytes;
  }

  async payload(): Promise<{ format: Format; body: string | Bytes }> {
    const { mode, text } = this.current;
    if (this.form) return { format: "json", body: await this.form.settle(readJson) };
    return mode === "Hex"
      ? { format: "bytes", body: bytesOfHex(text) }
      : { format: mode === "JSON" ? "json" : "text", body: text };
  }

  blame({ column, reason }: Misfit): void {
    this.form?.blame(column, reason);
  }

  markSent(): void {
    this.current.isUnsent = false;
  }

  focus(): void {
    this.root.querySelector<HTMLElement>(".control > *, .editor")?.focus();
  }

  private noteEdit(): void {
    this.carried = undefined;
    this.current.isUnsent = true;
    this.listeners.edited();
  }

  /** What sending it would send. */
  private async bytes(): Promise<Bytes> {
    const { body } = await this.payload();
    if (typeof body !== "string") return body;
    return new TextEncoder().encode(this.current.mode === "JSON" ? await readJson(body).catch(() => body) : body);
  }
}
