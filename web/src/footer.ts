// What the list holds and has left out, and the keys.
import { element, setText } from "./dom";
import type { List } from "./list";
import type { Log } from "./log";
import { count, plural } from "./words";

export class Footer {
  readonly root: HTMLElement;
  private readonly held = element("span", "held");
  private readonly lost = element("span", "lost");

  constructor(canSend: boolean) {
    const keys = [
      ["↑ ↓", "select"],
      ["1–4", "view"],
      ["/", "filter"],
      ["P", "pause"],
      ...(canSend
        ? [
            ["E", "edit"],
            ["S", "send"],
          ]
        : []),
    ];
    const hints = keys.map(([key, action]) => element("li", {}, element("kbd", {}, key), action));
    this.root = element("footer", {}, this.held, this.lost, element("ul", { "aria-label": "Keys" }, ...hints));
  }

  update(log: Log, list: List, dropped: number): void {
    const total = plural(list.entries.length, "entry", "entries");
    const held = list.shown.length === list.entries.length ? total : `${count(list.shown.length)} of ${total}`;
    setText(this.held, log.discarded > 0 ? `${held} · ${count(log.discarded)} older ones let go` : held);
    const losses = [
      log.skipped > 0 && `${count(log.skipped)} skipped to keep up`,
      dropped > 0 && `${count(dropped)} dropped by the link`,
    ];
    setText(this.lost, losses.filter(Boolean).join(" · "));
  }
}
