#include "inspect/link_feed.hpp"

#include <utility>

#include "output/console.hpp"
#include "text/text.hpp"

namespace waybill::inspect {

LinkFeed::LinkFeed(Link link, Capture& capture, Conventions conventions, Checker checker)
    : capture_(capture),
      sender_{link_, roster_, capture, std::move(conventions), std::move(checker)},
      link_(std::move(link)) {
  link_.on_message([this](const Delivery& delivery) { take_message(delivery); });
  link_.on_connect([this](const Peer& peer) { add_event(EntryKind::connected, peer.address()); });
  link_.on_disconnect([this](const Peer& peer) {
    roster_.remove(peer);
    add_event(EntryKind::disconnected, peer.address());
  });
  link_.on_error([this](const Error& error) { take_error(error); });
  link_.start();
}

Update LinkFeed::status() const { return {.link = report_of(link_.status(), roster_), .stats = link_.stats()}; }

bool LinkFeed::finish() {
  const Result<void> closed = link_.close(std::chrono::seconds(1));
  const bool is_known = !closed && closed.error().code() == ErrorCode::io && file_failed_;
  if (!closed && !is_known) cli::report(closed.error());
  const LinkStats stats = link_.stats();
  cli::note(concat("received ", cli::counted(stats.messages_received, "message"), ", ",
                   cli::rough_size(stats.bytes_received), ", ", cli::counted(capture_.counts().errors, "error"),
                   "; sent ", cli::counted(stats.messages_sent, "message")));
  return closed && !file_failed_;
}

void LinkFeed::add_event(EntryKind kind, std::string_view peer, std::string_view reason) {
  capture_.add(
      {.time = std::chrono::system_clock::now(), .kind = kind, .peer = std::string(peer), .bytes = printable(reason)});
}

void LinkFeed::take_message(const Delivery& delivery) {
  const auto bytes = delivery.bytes();
  capture_.add(classified({.time = delivery.time(),
                           .peer = std::string(delivery.peer().address()),
                           .source = roster_.hear(delivery.peer(), delivery.time()),
                           .bytes = {reinterpret_cast<const char*>(bytes.data()), bytes.size()}},
                          sender_.conventions));
}

void LinkFeed::take_error(const Error& error) {
  add_event(EntryKind::error, "", error.reason());
  // A recording that fails must be heard of even if nobody has the page open.
  if (error.code() == ErrorCode::io && !file_failed_.exchange(true)) cli::report(error);
}

}  // namespace waybill::inspect
