#include "link/peer_line.hpp"

#include <utility>

#include "link/core.hpp"
#include "text/text.hpp"

namespace waybill::links {

using transport::Arrival;
using transport::Outcome;
using transport::Shape;

PeerLine::PeerLine(detail::LinkCore& core, const std::shared_ptr<transport::Channel>& channel, Peer peer,
                   transport::Writes writes)
    : Route(std::move(peer), writes, core.sender().pool()),
      core_(&core),
      source_(channel),
      deframer_(core.settings().framing, core.settings().max_message),
      answering_in_(core.settings().framing.get()) {}

std::weak_ptr<PeerLine> PeerLine::weak() { return std::static_pointer_cast<PeerLine>(shared_from_this()); }

void PeerLine::open() {
  {
    Inbox::Writer inbox(core_->inbox());
    if (deaf_) return;
    announced_ = true;
    inbox.add({.kind = Event::Kind::connect, .peer = peer()});
  }
  core_->sender().open(*this);
}

bool PeerLine::received(std::string_view bytes, Arrival arrival) {
  const bool is_stream = core_->settings().shape == Shape::stream;
  core_->sender().note_input();
  {
    Inbox::Writer inbox(core_->inbox());
    if (deaf_ || inbox.closed()) return true;
    bytes_received_ += bytes.size();
    inbox.count_bytes(bytes.size());
    is_stream ? deframer_.feed(bytes) : deframer_.feed_packet(bytes);
    if (!collect(inbox, std::move(arrival)) || !is_stream) {
      if (is_stream && deframer_.hesitating()) settle_later();
      return !inbox.pause_if_full(source_);
    }
    close_input(inbox, {}, {.kind = Event::Kind::disconnect});
  }
  drop({});
  return true;
}

/// Moves each whole message to the inbox. Gives the fault that stopped it, which it has reported.
std::optional<Error> PeerLine::collect(Inbox::Writer& inbox, Arrival arrival) {
  const std::uint64_t before = messages_received_;
  std::optional<Error> fault;
  for (;;) {
    const Deframer::Next next = deframer_.next();
    if (!next) fault = Error(next.error().code(), concat("peer ", peer().address(), " ", next.error().reason()));
    if (!next || !*next) break;
    inbox.add_message(**next);
    ++messages_received_;
  }
  if (deframer_.framing().get() != answering_in_) {
    answering_in_ = deframer_.framing().get();
    core_->sender().set_framing(*this, deframer_.framing());
  }
  if (messages_received_ != before || arrival.acknowledge) {
    const bool is_recognised = deframer_.recognised() && answering_in_ != core_->settings().framing.get();
    Event event;
    event.peer = peer();
    event.time = arrival.time ? *arrival.time : std::chrono::system_clock::now();
    if (is_recognised) event.frame = answering_in_->name();
    if (arrival.acknowledge) event.acknowledge = std::move(arrival.acknowledge);
    if (fault) event.outcome = Outcome::refused;
    inbox.add(std::move(event));
  }
  if (fault) inbox.add({.kind = Event::Kind::error, .error = fault});
  return fault;
}

void PeerLine::settle_later() {
  core_->loop().after(Deframer::settle_after, [line = weak(), bytes = bytes_received_] {
    if (const std::shared_ptr<PeerLine> kept = line.lock()) kept->settle(bytes);
  });
}

void PeerLine::settle(std::uint64_t bytes_then) {
  {
    Inbox::Writer inbox(core_->inbox());
    if (deaf_ || inbox.closed() || bytes_received_ != bytes_then) return;
    deframer_.settle();
    if (!collect(inbox, {})) return;
    close_input(inbox, {}, {.kind = Event::Kind::disconnect});
  }
  drop({});
}

void PeerLine::close_input(Inbox::Writer& inbox, const std::optional<Error>& why, Event disconnect) {
  if (std::exchange(deaf_, true) || inbox.closed() || !announced_) return;
  bool cut_short = false;
  if (core_->settings().shape == Shape::stream) {
    deframer_.finish();
    cut_short = collect(inbox, {}).has_value();
  }
  if (why && !(cut_short && why->code() == ErrorCode::connection)) {
    const Error error(why->code(), concat("lost peer ", peer().address(), ": ", why->reason()));
    inbox.add({.kind = Event::Kind::error, .error = error});
  }
  disconnect.peer = peer();
  inbox.add(std::move(disconnect));
}

void PeerLine::wrote(std::size_t amount) { core_->sender().wrote(*this, amount); }

void PeerLine::lost(std::size_t messages, const Error& why) {
  core_->sender().count_lost(messages, why.reason());
  core_->report(why);
}

// A peer may send a request, half-close and await the reply, so the line stays until its messages have been handled.
// Where nobody is running handlers that could be for ever, and the peer is more likely waiting to finish its close.
void PeerLine::input_ended() {
  if (core_->settings().role == transport::Role::client) return drop({});
  const auto finish = [line = weak()](Outcome /*unused*/) {
    if (const std::shared_ptr<PeerLine> kept = line.lock()) kept->core_->sender().finish(*kept);
  };
  const bool may_reply = core_->dispatcher().is_lively();
  if (!may_reply) core_->sender().finish(*this);
  {
    Inbox::Writer inbox(core_->inbox());
    close_input(inbox, {}, {.kind = Event::Kind::disconnect, .acknowledge = finish});
  }
  finish_later();
}

void PeerLine::finish_later() {
  const Clock::duration delay = std::max<Clock::duration>(core_->settings().send_timeout, std::chrono::seconds(1));
  core_->loop().after(delay, [line = weak()] {
    const std::shared_ptr<PeerLine> kept = line.lock();
    if (!kept) return;
    kept->core_->sender().finish(*kept);
    kept->core_->sender().is_stalled(*kept) ? kept->drop({}) : kept->finish_later();
  });
}

std::shared_ptr<transport::Channel> PeerLine::end(const std::optional<Error>& why) {
  std::shared_ptr<transport::Channel> channel = core_->sender().detach(*this);
  if (!channel) return nullptr;
  {
    Inbox::Writer inbox(core_->inbox());
    close_input(inbox, why, {.kind = Event::Kind::disconnect});
  }
  core_->note_peer_gone(why);
  return channel;
}

void PeerLine::ended(std::optional<Error> why) {
  const std::shared_ptr<Route> kept = shared_from_this();
  // The channel may be the caller, and this its last owner.
  if (auto channel = end(why)) core_->loop().post([channel = std::move(channel)] {});
}

void PeerLine::drop(const std::optional<Error>& why) {
  const std::shared_ptr<Route> kept = shared_from_this();
  if (auto channel = end(why)) core_->abort_later(std::move(channel));
}

PeerStatus PeerLine::status() {
  constexpr std::size_t preview_size = 64;
  const Inbox::Writer inbox(core_->inbox());
  const std::string_view held = deframer_.held();
  const SharedFraming& framing = deframer_.recognised() ? deframer_.framing() : core_->settings().framing;
  return {peer(),         messages_received_, bytes_received_, held.size(), std::string(held.substr(0, preview_size)),
          framing->name()};
}

}  // namespace waybill::links
