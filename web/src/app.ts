// Joins the panels, and gives them updates and keys.
import { fetchUpdate, keepForPause, type Setup, type Update } from "./api";
import { Log } from "./data/log";
import { Detail, viewNames } from "./panels/detail";
import { Footer } from "./panels/footer";
import { Guidance } from "./panels/guidance";
import { Header, type Absence } from "./panels/header";
import { List } from "./panels/list";
import { Plot } from "./panels/plot";
import { Timeline } from "./panels/timeline";
import { Watch } from "./panels/watch";
import { remember } from "./saved";
import { Sender } from "./send/sender";
import { element, filler, fill, notice } from "./widgets/dom";

const rowsForKey: Record<string, number | undefined> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

const absences: Record<Absence, string> = {
  stopped: "waybill inspect has stopped. What is listed stays here; a new run prints a new URL to open.",
  silent: "waybill inspect is not answering. It may be suspended, as by Ctrl-Z. Nothing is sent until it answers.",
};

/** A page that has just opened shows nothing until it has what the server holds, which takes at most this many. */
const mostFirstUpdates = 6;

export class App {
  private readonly log: Log;
  private readonly plot: Plot;
  private readonly watch = new Watch();
  private readonly timeline: Timeline;
  private readonly banner = element("div", { class: "banner", role: "alert" });
  private readonly fillBanner = filler(this.banner);
  private readonly header: Header;
  private readonly guidance: Guidance;
  private readonly list: List;
  private readonly detail: Detail;
  private readonly sender: Sender;
  private readonly footer: Footer;
  private readonly saved: { clearedAt: number; pausedAt: number | undefined } | undefined;
  private firstUpdates = 0;
  private dropped = 0;

  constructor(private readonly setup: Setup) {
    this.saved = remember("app", () => ({ clearedAt: this.log.clearedAt, pausedAt: this.list.pausedAt }));
    this.log = new Log(setup, this.saved?.clearedAt);
    this.plot = new Plot(this.log, () => this.list.entries);
    this.sender = new Sender(setup, this.log);
    this.header = new Header(setup, () => this.sender.open());
    this.guidance = new Guidance(setup, this.log);
    this.detail = new Detail({
      log: this.log,
      plot: this.plot,
      watch: this.watch,
      sender: setup.is_replay ? undefined : this.sender,
      entries: () => this.list.entries,
      select: (entry) => this.list.reveal(entry),
    });
    this.footer = new Footer();
    this.list = new List(this.log, this.guidance, {
      select: (entry) => this.detail.show(entry),
      change: () => this.refreshList(),
      togglePause: () => this.togglePause(),
    });

    this.timeline = new Timeline(this.list);

    const left = element("div", "column", this.list.root, element("div", "dock", this.watch.root, this.plot.root));
    const right = element("div", "column", this.detail.root, this.sender.root);
    document.title = `${setup.address} · Waybill`;
    const main = element("main", {}, left, right);
    fill(document.body, this.header.root, this.banner, this.timeline.root, main, this.footer.root);
    document.addEventListener("keydown", (event) => {
      if (this.handleKey(event)) event.preventDefault();
    });
  }

  get lastId(): number {
    return this.log.lastId;
  }

  /** Comes before the first update. */
  async restorePause(): Promise<void> {
    const pausedAt = this.saved?.pausedAt;
    if (pausedAt === undefined) return;
    const kept = new Log(this.setup, this.log.clearedAt);
    for (let more = true; more;) {
      const update = await fetchUpdate(kept.lastId, true);
      const entries = update.entries.filter(({ id }) => id <= pausedAt);
      kept.add({ ...update, entries });
      more = update.more && entries.length === update.entries.length;
    }
    this.list.freeze(kept.entries, pausedAt);
    this.plot.setPaused(true);
    this.watch.setPaused(true);
  }

  update(update: Update): void {
    const entries = this.log.add(update);
    this.plot.add(entries);
    this.watch.add(entries, update.first_id);
    if (update.more && this.log.isCatchingUp && ++this.firstUpdates < mostFirstUpdates) return;
    this.log.isCatchingUp = false;

    this.fillBanner(undefined, () => []);
    this.dropped = update.stats.dropped;
    this.header.update(update);
    this.timeline.update(update.timeline ?? undefined);
    this.guidance.update(update.link, update.now);
    this.sender.update(update.link.peers);
    this.footer.showKeys(update.timeline ? "timeline" : this.setup.is_replay ? "replay" : "link");
    this.list.start(!update.timeline);
    this.refreshList();
    this.detail.refresh();
  }

  showAbsence(absence: Absence): void {
    this.header.showAbsence(absence);
    this.sender.showAbsence();
    this.timeline.root.inert = true;
    this.fillBanner(absence, () => [notice(absence === "stopped" ? "bad" : "warning", absences[absence])]);
  }

  private togglePause(): void {
    if (!this.timeline.root.hidden) {
      this.timeline.toggle();
      return;
    }
    const pauses = this.list.pausedAt === undefined;
    if (pauses) this.list.freeze([...this.log.entries], this.log.lastId);
    else this.list.resume();
    this.plot.setPaused(pauses);
    this.watch.setPaused(pauses);
    // The banner tells of a server that is not there.
    keepForPause(pauses).catch(() => undefined);
    this.refreshList();
  }

  private refreshList(): void {
    this.list.update();
    this.footer.update(this.log, this.list, this.dropped);
  }

  private handleKey({ key, target, ctrlKey, metaKey, altKey, isComposing }: KeyboardEvent): boolean {
    if (ctrlKey || metaKey || altKey || isComposing) return false;
    const rows = rowsForKey[key];
    const inSearch = target === this.list.filter.search;
    if (key === "Escape" || (inSearch && (key === "Enter" || key === "ArrowDown"))) {
      if (!inSearch) this.sender.close();
      this.list.scroller.focus();
      return true;
    }
    // Whoever is in the sender means to type, wherever the cursor happens to be.
    if ((target as Element).closest("input:not([type=range]), select, textarea, .sender")) return false;
    if (rows !== undefined) {
      if ((target as Element).closest(".body, .menu, [type=range]")) return false;
      this.list.move(rows);
      return true;
    }
    return this.handleShortcut(key.toLowerCase());
  }

  private handleShortcut(key: string): boolean {
    const view = viewNames[Number(key) - 1];
    if (view) this.detail.choose(view);
    else if (key === "/") this.list.filter.search.focus();
    else if (key === "p") this.togglePause();
    else if (key === "e") this.detail.editSelected();
    else if (key === "s" && !this.setup.is_replay) this.sender.open();
    else if ((key === "," || key === ".") && !this.timeline.root.hidden) this.timeline.step(key === "," ? -1 : 1);
    else return false;
    return true;
  }
}
