// What the list holds and has left out, and the keys.
import type { Log } from "../data/log";
import { count, plural } from "../data/words";
import { element, filler, setText } from "../widgets/dom";
import type { List } from "./list";

const commonKeys = [
  ["↑ ↓", "select"],
  ["End", "follow"],
  ["1–4", "view"],
  ["/", "filter"],
  ["P", "pause"],
];
const ownKeys = {
  link: [
    ["E", "edit"],
    ["S", "send"],
  ],
  replay: [],
  timeline: [[", .", "step"]],
};

export class Footer {
  private readonly held = element("span", "held");
  private readonly lost = element("span", "lost");
  private readonly keys = element("ul", { "aria-label": "Keys" });
  private readonly fillKeys = filler(this.keys);
  readonly root = element("footer", {}, this.held, this.lost, this.keys);

  showKeys(kind: keyof typeof ownKeys): void {
    this.fillKeys(kind, () =>
      [...commonKeys, ...ownKeys[kind]].map(([key, action]) => element("li", {}, element("kbd", {}, key), action)),
    );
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
