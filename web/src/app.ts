// Joins the panels, and gives them updates and keys.
import type { Entry, Setup, Update } from "./api";
import { Detail, viewNames } from "./detail";
import { element, fill, notice } from "./dom";
import { Footer } from "./footer";
import { Guidance } from "./guidance";
import { Header } from "./header";
import { List } from "./list";
import { isMessage, Log } from "./log";
import { Plot } from "./plot";
import { Sender } from "./sender";

const rowsForKey: Record<string, number | undefined> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

export class App {
  private readonly log = new Log();
  private readonly plot = new Plot(this.log);
  private readonly banner = element("div", { class: "banner", role: "alert" });
  private readonly header: Header;
  private readonly guidance: Guidance;
  private readonly list: List;
  private readonly detail: Detail;
  private readonly sender: Sender;
  private readonly footer: Footer;
  private dropped = 0;

  constructor(private readonly setup: Setup) {
    const edit = (entry: Entry): void => this.sender.edit(entry);
    this.sender = new Sender(setup, this.log);
    this.header = new Header(setup, () => this.sender.open());
    this.guidance = new Guidance(setup);
    this.detail = new Detail(this.log, this.plot, setup.is_replay ? undefined : edit);
    this.footer = new Footer(!setup.is_replay);
    this.list = new List(this.log, this.guidance, {
      select: (entry) => this.detail.show(entry, this.list.entries),
      change: () => this.refreshList(),
    });

    const left = element("div", "column", this.list.root, this.plot.root);
    const right = element("div", "column", this.detail.root, this.sender.root);
    document.title = `${setup.address} · Waybill`;
    fill(document.body, this.header.root, this.banner, element("main", {}, left, right), this.footer.root);
    document.addEventListener("keydown", (event) => {
      if (this.handleKey(event)) event.preventDefault();
    });
  }

  get lastId(): number {
    return this.log.lastId;
  }

  update(update: Update): void {
    fill(this.banner);
    this.log.add(update.entries);
    this.dropped = update.stats.dropped;
    this.header.update(update);
    this.guidance.update(update.link, update.now, this.log.hasReceived);
    this.sender.update(update.link.peers);
    if (update.link.peer_count > 1) this.list.root.classList.add("many-peers");
    this.plot.add(update.entries, this.list.paused);
    this.refreshList();
    const first = this.detail.isEmpty ? this.list.shown.findLast(isMessage) : undefined;
    if (first) this.list.mark(first);
  }

  showStopped(): void {
    this.header.showStopped();
    if (this.banner.hasChildNodes()) return;
    const text = "waybill inspect has stopped. What is listed stays here; a new run prints a new URL to open.";
    fill(this.banner, notice("bad", text));
  }

  private refreshList(): void {
    this.list.update();
    this.footer.update(this.log, this.list, this.dropped);
  }

  private handleKey({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    if (ctrlKey || metaKey || altKey) return false;
    const rows = rowsForKey[key];
    const inSearch = target === this.list.search;
    if (key === "Escape" || (inSearch && (key === "Enter" || key === "ArrowDown"))) {
      if (!inSearch) this.sender.close();
      this.list.scroller.focus();
      return true;
    }
    if ((target as Element).matches("input, select, textarea")) return false;
    if (rows !== undefined) {
      if ((target as Element).closest(".body, .menu")) return false;
      this.list.move(rows);
      return true;
    }
    return this.handleShortcut(key.toLowerCase());
  }

  private handleShortcut(key: string): boolean {
    const view = viewNames[Number(key) - 1];
    if (view) this.detail.choose(view);
    else if (key === "/") this.list.search.focus();
    else if (key === "p") this.list.togglePause();
    else if (key === "e") this.detail.editSelected();
    else if (key === "s" && !this.setup.is_replay) this.sender.open();
    else return false;
    return true;
  }
}
