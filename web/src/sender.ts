// The panel that composes and sends a message.
import { sendMessage, type Entry, type Format, type PeerReport, type Setup } from "./api";
import { Tabs } from "./controls";
import { button, element, fill, icon, iconButton, notice, setOptions } from "./dom";
import { Form } from "./form";
import { bodyOf, childrenOf, jsonString, parse, stringAt, tryParse, write, type Json } from "./json";
import { classOf, type Log } from "./log";
import { Schema, untitled } from "./schema";
import { bytesOfHex, clock, hexOfBytes, reasonOf, spacedHex, visible } from "./words";

const modes = ["Form", "JSON", "Text", "Hex"] as const;
type Mode = (typeof modes)[number];

const allPeers = "0";
const placeholders = { Form: "", JSON: '{"Hello": 1}', Text: "Any text", Hex: "01 02 ff" };

function enveloped(name: string, body: Json): Json {
  return {
    kind: "object",
    members: [
      ["Type", jsonString(name)],
      ["Body", body],
    ],
  };
}

/** `message` with another body, in the same envelope if it has one. */
function withBody(message: Json, body: Json): Json {
  if (bodyOf(message) === message) return body;
  const members = childrenOf(message).map(([key, value]): [string, Json] => [
    String(key),
    key === "Body" ? body : value,
  ]);
  return { kind: "object", members };
}

export class Sender {
  readonly root: HTMLElement;
  private readonly schema: Schema;
  private readonly tabs = new Tabs("Edit as", modes, (mode) => void this.attempt(() => this.switchTo(mode)));
  private readonly classes = element("select", { "aria-label": "Start from a class" });
  private readonly peers = element("select", { "aria-label": "Send to" });
  private readonly editor = element("textarea", {
    class: "editor mono",
    "aria-label": "Message text",
    spellcheck: "false",
  });
  private readonly body = element("div", "body");
  private readonly outcome = element("div", { class: "outcome", role: "alert" });
  private readonly receipt = element("span", { class: "receipt", role: "status" });
  private mode: Mode = "JSON";
  /** The whole message, while the mode is Form. */
  private readForm: (() => Json) | undefined;

  constructor(
    private readonly setup: Setup,
    private readonly log: Log,
  ) {
    this.schema = new Schema(tryParse(setup.schema));
    const close = iconButton("close", "Close the sender", () => this.close());
    const send = button({ class: "primary", title: "Ctrl+Enter" }, () => this.send(), icon("send"), "Send message");
    this.root = element(
      "section",
      { class: "panel sender", "aria-label": "Send" },
      element("div", "toolbar", element("h2", {}, "Send"), this.classes, close),
      element("div", "tab-bar", this.tabs.root),
      this.body,
      this.outcome,
      element("div", "toolbar foot", this.peers, this.receipt, send),
    );
    this.root.hidden = true;
    this.classes.addEventListener("change", () => this.startFrom(this.classes.value));
    this.body.addEventListener("input", () => this.clearOutcome());
    this.root.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement))
        return;
      event.preventDefault();
      this.send();
    });
    this.showText("JSON", "");
  }

  /** Keeps a draft if there is one, and otherwise starts from the first class. */
  open(): void {
    const first = this.classes.options[1]?.value;
    if (first && this.mode === "JSON" && this.editor.value === "") this.startFrom(first);
    this.reveal();
  }

  edit(entry: Entry): void {
    const message = entry.format === "json" ? tryParse(entry.text) : undefined;
    this.classes.value = message ? classOf(entry) : "";
    if (message) this.showText("JSON", write(message, "  "));
    else if (entry.format === "bytes") this.showText("Hex", spacedHex(entry.text));
    // A text area would turn CR into LF and hide NULs.
    else if (/[\r\0]/.test(entry.text))
      this.showText("Hex", spacedHex(hexOfBytes(new TextEncoder().encode(entry.text))));
    else this.showText(entry.problem ? "JSON" : "Text", entry.text);
    this.reveal();
  }

  close(): void {
    this.root.hidden = true;
  }

  update(peers: PeerReport[]): void {
    const seen = [...this.log.classes.keys()].filter((name) => name !== "(text)" && name !== "(bytes)");
    const names = [...new Set([...this.schema.classes.keys(), ...seen])];
    setOptions(this.classes, [
      ["", "Start from a class"],
      ...names.map((name): [string, string] => [name, visible(name)]),
    ]);

    const choices = peers.map(({ id, address }): [string, string] => [String(id), `To ${visible(address)}`]);
    // A chosen peer that has left stays chosen, so that its message never goes to the others.
    const chosen = this.peers.value || allPeers;
    if (chosen !== allPeers && !choices.some(([id]) => id === chosen)) choices.push([chosen, "To a peer that left"]);
    setOptions(this.peers, [[allPeers, "To all peers"], ...choices]);
  }

  private reveal(): void {
    this.root.hidden = false;
    this.body.querySelector<HTMLElement>("input, select, textarea")?.focus();
    this.editor.setSelectionRange(0, 0);
    this.editor.scrollTop = 0;
  }

  private startFrom(name: string): void {
    const example = this.schema.example(name);
    const last = this.log.entries.findLast((entry) => classOf(entry) === name && entry.format === "json" && !entry.cut);
    const hasEnvelope = this.setup.envelope && name !== untitled;
    const message = example ? (hasEnvelope ? enveloped(name, example) : example) : last && tryParse(last.text);
    this.classes.value = name;
    if (message) this.showForm(message);
    else this.showText("JSON", "");
  }

  private showForm(message: Json): void {
    const body = bodyOf(message);
    const name = (body === message ? undefined : stringAt(message, "Type")) ?? this.classes.value;
    const form = new Form(
      body,
      (path) => this.schema.ruleFor(name, path),
      (change) => void this.attempt(change),
    );
    this.readForm = () => withBody(message, form.read());
    this.show("Form", form.root);
  }

  private showText(mode: Mode, text: string): void {
    this.readForm = undefined;
    this.editor.value = text;
    this.editor.placeholder = placeholders[mode];
    this.show(mode, this.editor);
  }

  private show(mode: Mode, content: HTMLElement): void {
    this.mode = mode;
    this.tabs.show(mode);
    fill(this.body, content);
    this.clearOutcome();
  }

  /** Carries the message over, or throws if it cannot be shown in that mode. */
  private switchTo(mode: Mode): void {
    if (mode === this.mode) return;
    const text = this.draft();
    const message = tryParse(text);
    if (mode === "Form" && text.trim() === "") throw new Error("Choose a class, or write some JSON, to get a form.");
    if (mode === "Form") this.showForm(message ?? parse(text));
    else if (mode === "Hex") this.showText(mode, spacedHex(hexOfBytes(new TextEncoder().encode(text))));
    else this.showText(mode, mode === "JSON" && message ? write(message, "  ") : text);
  }

  /** The message as the text that would be sent. */
  private draft(): string {
    if (this.readForm) return write(this.readForm());
    const text = this.editor.value;
    const message = this.mode === "JSON" ? tryParse(text) : undefined;
    if (this.mode !== "Hex") return message ? write(message) : text;
    const bytes = bytesOfHex(text);
    try {
      return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    } catch {
      throw new Error("These bytes are not UTF-8, so they can only be edited as hex.");
    }
  }

  private send(): void {
    void this.attempt(async () => {
      const format: Format = this.mode === "Hex" ? "bytes" : this.mode === "Text" ? "text" : "json";
      const text = this.readForm ? this.draft() : this.editor.value;
      await sendMessage(format, this.peers.value, format === "bytes" ? bytesOfHex(text) : text);
      this.receipt.textContent = `Sent at ${clock(Date.now()).slice(0, 8)}`;
    });
  }

  private clearOutcome(): void {
    fill(this.outcome);
    fill(this.receipt);
  }

  private async attempt(action: () => Promise<void> | void): Promise<void> {
    this.clearOutcome();
    try {
      await action();
    } catch (error) {
      fill(this.outcome, notice("bad", visible(reasonOf(error))));
    }
  }
}
