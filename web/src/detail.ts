// The selected entry.
import type { Entry } from "./api";
import { classBadge } from "./badges";
import { Tabs } from "./controls";
import { button, element, fill, icon, notice, type Child } from "./dom";
import type { Json } from "./json";
import { classOf, contentOf, isMessage, type Log } from "./log";
import type { Plot } from "./plot";
import { Tree } from "./tree";
import { changesView, hexView, rawView } from "./views";
import { clock, plural, sizeText, visible } from "./words";

export const viewNames = ["Tree", "Raw", "Hex", "Changes"] as const;
type ViewName = (typeof viewNames)[number];

interface Selection {
  entry: Entry;
  content: Json | undefined;
  previous: Entry | undefined;
}

function previousOfClass(entry: Entry, entries: Entry[]): Entry | undefined {
  const name = classOf(entry);
  return entries.findLast((other) => other.id < entry.id && other.kind === entry.kind && classOf(other) === name);
}

function eventView({ kind, text, peer, size }: Entry): Child {
  if (kind === "error") return notice("bad", visible(text));
  if (kind !== "skipped") return element("p", "remark", `${visible(peer)} ${kind}.`);
  const skipped = plural(size, "entry", "entries");
  return element("p", "remark", `The page skipped ${skipped} to keep up. Download has the newest that were captured.`);
}

export class Detail {
  readonly root: HTMLElement;
  private readonly title = element("div", "title");
  private readonly tabs = new Tabs("View", viewNames, (name) => this.choose(name));
  private readonly hint = element("span", "hint", "Click a number to plot it");
  private readonly bar = element("div", "tab-bar", this.tabs.root, this.hint);
  private readonly body = element("div", { class: "body", role: "tabpanel", tabindex: "0" });
  private selection: Selection | undefined;
  private preferred: ViewName = "Tree";
  private tree: Tree | undefined;

  /** Without `edit`, messages cannot be resent. */
  constructor(
    private readonly log: Log,
    private readonly plot: Plot,
    private readonly edit: ((entry: Entry) => void) | undefined,
  ) {
    this.root = element("section", { class: "panel detail", "aria-label": "Message" }, this.title, this.bar, this.body);
    this.root.hidden = true;
    plot.onChange = () => this.tree?.refresh();
  }

  get isEmpty(): boolean {
    return this.selection === undefined;
  }

  show(entry: Entry, entries: Entry[]): void {
    this.selection = { entry, content: contentOf(entry), previous: previousOfClass(entry, entries) };
    this.root.hidden = false;
    this.bar.hidden = !isMessage(entry);
    fill(this.title, ...this.titleOf(entry));
    this.draw();
  }

  choose(name: ViewName): void {
    this.preferred = name;
    this.draw();
  }

  editSelected(): void {
    const entry = this.selection?.entry;
    if (entry && isMessage(entry) && !entry.cut) this.edit?.(entry);
  }

  private titleOf(entry: Entry): Child[] {
    const when = element("span", "facts", clock(entry.time));
    if (!isMessage(entry)) return [element("div", {}, element("h2", "event", entry.kind), when)];
    when.append(` · ${sizeText(entry.size)} · ${entry.kind === "sent" ? "to" : "from"} ${visible(entry.peer)}`);
    return [
      element("div", {}, element("h2", {}, classBadge(entry, this.log)), when),
      this.edit && !entry.cut && button({}, () => this.editSelected(), icon("edit"), "Edit and resend"),
    ];
  }

  private draw(): void {
    if (!this.selection) return;
    const { entry, content } = this.selection;
    const isUsable = (name: ViewName): boolean => content !== undefined || name === "Raw" || name === "Hex";
    const name = isUsable(this.preferred) ? this.preferred : entry.format === "bytes" ? "Hex" : "Raw";
    this.tabs.show(name, isUsable);
    this.hint.hidden = name !== "Tree";
    fill(
      this.body,
      entry.problem !== "" && notice("bad", visible(entry.problem)),
      entry.cut && notice("warning", "This is only the start of a long message. Download has all of it."),
      isMessage(entry) ? this.view(name, this.selection) : eventView(entry),
    );
  }

  private view(name: ViewName, { entry, content, previous }: Selection): HTMLElement {
    if (name === "Hex") return hexView(entry);
    if (name === "Raw" || !content) return rawView(entry);
    if (name === "Changes") return changesView(content, previous);
    this.tree = new Tree(content, this.plot.plotterFor(entry));
    return this.tree.root;
  }
}
