// The panel that composes and sends a message.
import { sendMessage, type PeerReport, type Receipt, type Setup } from "../api";
import { classOf, type Entry } from "../data/entry";
import { parse, write } from "../data/json";
import type { Log } from "../data/log";
import { Classes } from "../data/schema";
import { wholeBytes, wholeJson } from "../data/whole";
import { clock, hexOfBytes, reasonOf, spacedHex, visible } from "../data/words";
import { remember } from "../saved";
import { Tabs } from "../widgets/controls";
import { button, element, fill, icon, iconButton, notice, setOptions } from "../widgets/dom";
import { Draft, modes, textOf, type Sheet } from "./draft";

const allPeers = "0";
const mostShelved = 20;
/** An editor with more than this is too slow to use. */
const mostEditedBytes = 8 << 20;

/** The page's own names for what has no class are in brackets. */
function isClass(name: string): boolean {
  return name !== "" && !name.startsWith("(");
}

export class Sender {
  readonly root: HTMLElement;
  private readonly schema: Classes;
  private readonly draft: Draft;
  private readonly tabs = new Tabs("Edit as", modes, (mode) => this.change(() => this.draft.switchTo(mode)));
  private readonly back = button("link", () => this.unshelve(), icon("undo"), "Back to your draft");
  private readonly classes = element("select", { "aria-label": "Start from a class" });
  private readonly peers = element("select", { "aria-label": "Send to" });
  private readonly outcome = element("div", { class: "outcome", role: "alert" });
  private readonly receipt = element("span", { class: "receipt", role: "status" });
  private readonly submit = this.sendButton({ class: "primary", title: "Ctrl+Enter" }, true, "Send message");
  /** Unsent drafts that another message took the place of, oldest first. */
  private readonly shelf: Sheet[];
  /** Actions run in the order in which they were asked for. */
  private actions = Promise.resolve();
  private changes = 0;
  private isSending = false;
  private isAnswering = true;
  private peer: string;
  private peerList: PeerReport[] = [];

  constructor(
    private readonly setup: Setup,
    private readonly log: Log,
  ) {
    this.schema = new Classes(setup);
    this.draft = new Draft(this.schema, setup.tag, {
      edited: () => this.clearOutcome(),
      shown: () => this.showState(),
    });
    const close = iconButton("close", "Close the sender", () => this.close());
    this.root = element(
      "section",
      { class: "panel sender", "aria-label": "Send" },
      element("div", "toolbar", element("h2", {}, "Send"), this.classes, close),
      element("div", "tab-bar", this.tabs.root, this.back),
      this.draft.root,
      this.outcome,
      element("div", "toolbar foot", this.peers, this.receipt, this.submit),
    );
    const saved = remember("sender", () => ({
      isOpen: !this.root.hidden,
      sheet: this.draft.sheet,
      shelf: this.shelf,
      peer: this.peer,
    }));
    this.root.hidden = !saved?.isOpen;
    this.shelf = saved?.shelf ?? [];
    this.peer = saved?.peer ?? allPeers;
    if (saved) this.change(() => this.draft.restore(saved.sheet));

    this.classes.addEventListener("change", () => this.startFrom(this.classes.value));
    this.peers.addEventListener("change", () => (this.peer = this.peers.value));
    this.root.addEventListener("keydown", (event) => this.handleKey(event));
    this.showState();
  }

  /** Keeps a draft if there is one, and otherwise starts from the first class. */
  open(): void {
    const first = this.classes.options[1]?.value;
    const { mode, text } = this.draft.sheet;
    if (first && mode === "JSON" && text === "" && this.changes === 0) this.startFrom(first);
    this.reveal();
  }

  edit(entry: Entry): void {
    this.replace(async () => {
      if (entry.size > mostEditedBytes) throw new Error("This message is too long to edit here. Use waybill send.");
      if (entry.format === "json") {
        return { mode: "JSON", text: write(parse(await wholeJson(entry)), "  "), name: classOf(entry) };
      }
      const bytes = await wholeBytes(entry);
      // An editor would hide NULs.
      const text = entry.format === "text" && !bytes.includes(0) ? textOf(bytes) : undefined;
      if (text === undefined) return { mode: "Hex", text: spacedHex(hexOfBytes(bytes)), name: "" };
      return { mode: entry.problem ? "JSON" : "Text", text, name: "" };
    });
    this.reveal();
  }

  /** Starts an answer to a JSON-RPC call, for the peer that made it. */
  answer(call: Entry, id: string): void {
    this.replace(() => ({
      mode: "JSON",
      text: write(parse(`{"jsonrpc":"2.0","id":${id},"result":{}}`), "  "),
      name: "",
    }));
    this.peer = String(this.peerList.find(({ address }) => address === call.peer)?.id ?? Number.MAX_SAFE_INTEGER);
    this.update(this.peerList);
    this.reveal();
  }

  close(): void {
    this.root.hidden = true;
  }

  showAbsence(): void {
    this.isAnswering = false;
  }

  update(peers: PeerReport[]): void {
    this.isAnswering = true;
    this.peerList = peers;
    const seen = [...this.log.classes.keys()].filter((name) => !["(text)", "(bytes)", "PNG", "JPEG"].includes(name));
    const names = [...new Set([...this.schema.names, ...seen])];
    setOptions(this.classes, [
      ["", "Start from a class"],
      ...names.map((name): [string, string] => [name, visible(name)]),
    ]);

    const choices = peers.map(({ id, address }): [string, string] => [String(id), `To ${visible(address)}`]);
    // A chosen peer that has left stays chosen, so that its message never goes to the others.
    if (this.peer !== allPeers && !choices.some(([id]) => id === this.peer))
      choices.push([this.peer, "To a peer that left"]);
    setOptions(this.peers, [[allPeers, "To all peers"], ...choices]);
    if (this.peers.value !== this.peer) this.peers.value = this.peer;
    if (this.changes === 0) this.showClass();
  }

  private reveal(): void {
    this.root.hidden = false;
    this.draft.focus();
    this.actions = this.actions.then(() => {
      if (!this.root.contains(document.activeElement)) this.draft.focus();
      this.root.scrollIntoView({ block: "nearest" });
    });
  }

  private showState(): void {
    this.tabs.show(this.draft.sheet.mode);
    this.back.hidden = this.shelf.length === 0;
    this.showClass();
  }

  private showClass(): void {
    const name = [...this.classes.options].some(({ value }) => value === this.draft.name) ? this.draft.name : "";
    if (this.classes.value !== name) this.classes.value = name;
  }

  private startFrom(name: string): void {
    this.replace(async () => {
      const example = this.schema.example(name);
      const last = this.log.entries.findLast((entry) => classOf(entry) === name && entry.format === "json");
      const text = example ? write(example) : last && (await wholeJson(last));
      return text === undefined ? { mode: "JSON", text: "", name: "" } : { mode: "Form", text, name };
    });
  }

  private replace(make: () => Omit<Sheet, "isUnsent"> | Promise<Omit<Sheet, "isUnsent">>): void {
    this.change(async () => {
      const sheet = await make();
      this.shelve();
      this.draft.show({ ...sheet, isUnsent: false });
    });
  }

  private shelve(): void {
    const { sheet } = this.draft;
    if (sheet.isUnsent && sheet.text !== "" && this.shelf.push(sheet) > mostShelved) this.shelf.shift();
  }

  private unshelve(): void {
    this.change(async () => {
      const sheet = this.shelf.pop();
      if (!sheet) return;
      // What is there now goes to the bottom, so that going back again reaches the older ones.
      if (this.draft.sheet.isUnsent) this.shelf.unshift(this.draft.sheet);
      await this.draft.restore(sheet);
      this.draft.focus();
    });
  }

  private handleKey(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.isComposing) return;
    // Safari ends a composition before it tells of the key, and then has only this code to tell by.
    if ((event as { keyCode: number }).keyCode === 229) return;
    const sends = event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement;
    if (sends || (event.repeat && event.target instanceof HTMLButtonElement)) event.preventDefault();
    if (sends && !event.repeat) this.send(true);
  }

  /** The second click of a double click does nothing. */
  private sendButton(attributes: Record<string, string>, check: boolean, label: string): HTMLButtonElement {
    const made = element("button", { ...attributes, type: "button" }, check && icon("send"), label);
    made.addEventListener("click", ({ detail }) => detail <= 1 && this.send(check));
    return made;
  }

  private send(check: boolean): void {
    if (this.isSending) return;
    this.isSending = true;
    this.submit.ariaBusy = "true";
    const asked = performance.now();
    this.attempt(async () => {
      const payload = await this.draft.payload();
      if (!this.isAnswering || performance.now() - asked > 3000) {
        throw new Error("waybill inspect is not answering, so nothing was sent.");
      }
      const assumedClass = isClass(this.draft.name) ? this.draft.name : "";
      this.showReceipt(await sendMessage({ ...payload, peer: this.peer, assumedClass, check }));
    });
    this.actions = this.actions.then(() => {
      this.isSending = false;
      this.submit.ariaBusy = "false";
    });
  }

  private showReceipt({ verdict: { checked, misfit }, sent, refused }: Receipt): void {
    if (misfit) {
      const anyway = this.sendButton({ class: "link" }, false, "Send anyway");
      const reason = visible(misfit.path ? `${misfit.path}: ${misfit.reason}` : misfit.reason);
      fill(this.outcome, notice("bad", `Not sent. ${reason}`, anyway));
      this.draft.blame(misfit);
      return;
    }
    if (sent.length > 0) this.draft.markSent();
    if (refused.length === 0) {
      const isUnchecked = this.setup.schema !== "" && !checked;
      const whom = sent.length > 1 ? ` to ${sent.length} peers` : "";
      fill(this.receipt, `Sent${whom}${isUnchecked ? " unchecked" : ""} at ${clock(Date.now()).slice(0, 8)}`);
      return;
    }
    const lines = refused.map(({ peer, reason }) => `Not sent to ${peer}: ${reason.replace(/\.?$/, ".")}`);
    if (sent.length > 0) lines.unshift(`Sent to ${sent.join(", ")}.`);
    fill(this.outcome, notice(sent.length > 0 ? "warning" : "bad", visible(lines.join("\n"))));
  }

  private clearOutcome(): void {
    fill(this.outcome);
    fill(this.receipt);
  }

  /** An action that replaces what the editor holds. */
  private change(action: () => Promise<void>): void {
    this.changes++;
    this.draft.isLocked = true;
    this.attempt(action);
    this.actions = this.actions.then(() => {
      this.draft.isLocked = --this.changes > 0;
    });
  }

  private attempt(action: () => Promise<void>): void {
    this.actions = this.actions
      .then(() => {
        this.clearOutcome();
        return action();
      })
      .catch((error: unknown) => fill(this.outcome, notice("bad", visible(reasonOf(error)))));
  }
}
