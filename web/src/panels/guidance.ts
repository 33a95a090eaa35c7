// Why nothing arrives, and what to do next, from what the link is doing.
import type { LinkReport, PeerReport, Setup, Suggestion } from "../api";
import type { Entry } from "../data/entry";
import type { Log } from "../data/log";
import { plural, sentence, visible } from "../data/words";
import { element, filler, icon, iconButton, notice, type Child } from "../widgets/dom";

/** Milliseconds for which a part of a frame may just be waiting for the rest. */
const patience = { atFirst: 400, amidTraffic: 1500 };

const heading = (text: string): Child => element("h2", {}, text);
const paragraph = (...parts: Child[]): Child => element("p", {}, ...parts);
const code = (text: string): Child => element("code", {}, visible(text));

function noPeer(setup: Setup, link: LinkReport): Child[] {
  return [
    icon("inbox"),
    heading("Waiting for a peer"),
    paragraph("Start the program that connects to this address, or try the link from another terminal:"),
    element("pre", {}, `echo '{"Hello":1}' | waybill send '${setup.peer_address}'`),
    link.loopback_only &&
      element("p", "aside", "Only this machine can reach it. For others, listen on ", code("0.0.0.0"), "."),
  ];
}

function noServer(setup: Setup, link: LinkReport): Child[] {
  return [
    icon(link.last_error ? "alert" : "inbox"),
    heading(link.last_error ? "Cannot connect yet" : "Connecting"),
    link.last_error !== "" && paragraph(sentence(visible(link.last_error.replace(/^cannot connect: /, "")))),
    paragraph("The link keeps trying by itself until there is a server at ", code(setup.address)),
    element("p", "aside", "If the other program is the client, this end must listen instead."),
  ];
}

/** The address to start again with, and the setting in the plugin that it matches. */
function remedy({ address }: Setup, { frame, rule }: Suggestion): Child[] {
  return [
    paragraph("Start again with the rule that the peer seems to use:"),
    element("pre", {}, visible(`waybill inspect '${address}?frame=${frame}'`)),
    rule !== "" && element("p", "aside", "ObjectDeliverer calls it ", element("b", {}, rule), "."),
  ];
}

function afterError(setup: Setup, { text, suggestion }: Entry): Child[] {
  return [
    icon("alert"),
    heading(suggestion ? "The peer uses another packet rule" : "Nothing has arrived, but there was an error"),
    paragraph(sentence(visible(text))),
    ...(suggestion ? remedy(setup, suggestion) : []),
  ];
}

function noFrame(setup: Setup, peer: PeerReport): Child[] {
  return [
    icon("alert"),
    heading("Bytes arrive, but they fit no frame"),
    paragraph(
      code(peer.address),
      ` has sent ${plural(peer.held, "byte")} that `,
      code(`frame=${peer.frame}`),
      " cannot end:",
    ),
    element("pre", {}, peer.preview),
    paragraph(visible(peer.advice.replace(/^It starts with .*?, so it /, "It "))),
    ...(peer.suggestion ? remedy(setup, peer.suggestion) : []),
  ];
}

/** Some transports have a peer whether or not another program is there. */
function silence({ address }: Setup): Child[] {
  const [scheme] = address.split(":");
  if (scheme === "udp") {
    const listener = code(address.replace("udp", "udp-listen"));
    return [
      icon("inbox"),
      heading("No reply yet"),
      paragraph("A UDP sender hears only replies. To receive, use ", listener),
    ];
  }
  const quiet = new Map([
    ["nats", "The server is connected, but nothing has been published to this subject."],
    ["shm-slot", "Nothing has been written to the shared memory."],
    ["loop", "Only links of one process share a loop, so no other program can reach it."],
    ["record", "This address only takes messages. To look through a recording, use replay: instead."],
  ]).get(scheme ?? "");
  if (quiet) return [icon("inbox"), heading("Nothing has arrived"), paragraph(quiet)];
  return [
    icon("inbox"),
    heading("Connected, but nothing has arrived"),
    paragraph("The other end has sent no bytes. If it waits to be asked, choose ", element("b", {}, "Send"), " above."),
  ];
}

function advice(setup: Setup, link: LinkReport, holding: PeerReport | undefined, log: Log): Child[] {
  if (holding) return noFrame(setup, holding);
  const error = log.lastSuggestion ?? (link.state === "listening" || setup.is_replay ? log.lastError : undefined);
  if (error) return afterError(setup, error);
  if (link.state === "listening") return setup.peer_address ? noPeer(setup, link) : silence(setup);
  if (link.state === "connecting") return noServer(setup, link);
  if (link.state !== "connected") {
    return [icon("inbox"), heading(setup.is_replay ? "The recording held no messages" : "The link is closed")];
  }
  if (setup.is_replay)
    return [icon("inbox"), heading("Replaying"), paragraph("No message has been received up to here.")];
  return silence(setup);
}

function stuckNotice({ address, held, frame, advice }: PeerReport): Child {
  return notice(
    "warning",
    visible(`${address} has sent ${plural(held, "byte")} that frame=${frame} cannot end. ${advice}`),
  );
}

function ruleNotice({ problem, text, suggestion }: Entry, dismiss: () => void): Child {
  const rule = suggestion?.rule ? ` ObjectDeliverer calls that ${suggestion.rule}.` : "";
  return notice("warning", sentence(visible(problem || text)) + rule, iconButton("close", "Dismiss", dismiss));
}

export class Guidance {
  /** Stands in for the list until a message arrives. */
  readonly root = element("div", "empty guidance");
  /** After that, names a peer whose bytes fit no frame, or the rule that an error suggests. */
  readonly warning = element("div", "stuck");
  private readonly fill = filler(this.root);
  private readonly fillWarning = filler(this.warning);
  /** When each peer was first seen to hold a part of the frame that it is at. */
  private holdingSince = new Map<string, number>();
  /** Frames whose suggestion the user has seen enough of. */
  private readonly dismissed = new Set<string | undefined>([undefined]);

  constructor(
    private readonly setup: Setup,
    private readonly log: Log,
  ) {}

  update(link: LinkReport, now: number): void {
    const { hasReceived, lastError, lastSuggestion } = this.log;
    const place = ({ id, messages }: PeerReport): string => `${id} ${messages}`;
    const since = (peer: PeerReport): number => this.holdingSince.get(place(peer)) ?? now;
    const holding = link.peers.filter((peer) => peer.held > 0);
    this.holdingSince = new Map(holding.map((peer) => [place(peer), since(peer)]));
    const stuck = holding.find((peer) => now - since(peer) > (hasReceived ? patience.amidTraffic : patience.atFirst));

    const frame = lastSuggestion?.suggestion?.frame;
    const suggesting = this.dismissed.has(frame) ? undefined : lastSuggestion;
    this.fillWarning([hasReceived, stuck, suggesting && frame], () => [
      hasReceived &&
        (stuck ? stuckNotice(stuck) : suggesting && ruleNotice(suggesting, () => this.dismissed.add(frame))),
    ]);
    if (hasReceived || (!stuck && holding.length > 0)) return;
    this.fill([link, lastError?.id], () => advice(this.setup, link, stuck, this.log));
  }
}
