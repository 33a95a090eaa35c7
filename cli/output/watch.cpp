#include "output/watch.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <waybill/frame/advice.hpp>

#include "text/bytes.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

using namespace std::chrono_literals;

/// How long a state must last before it is explained.
constexpr Clock::duration lasting = 2s;
constexpr std::size_t most_peers_explained = 3;
constexpr std::size_t most_remembered = 1000;
constexpr std::string_view how_to_see_bytes = "To see all that it sends, use recv with --hex --option frame=none.";

std::string about_held_bytes(const PeerStatus& peer) {
  // The line end after a value, which the next one's frame would start with, is no mystery.
  const bool between_values = (peer.frame == "auto" || peer.frame == "json") && peer.messages_received != 0;
  if (between_values && peer.bytes_held == peer.held_preview.size() && trimmed(peer.held_preview).empty()) return "";
  const std::string preview = hex_preview(peer.held_preview, 24);
  std::string advice = advice_on_stream(peer.frame, peer.held_preview);
  constexpr std::string_view inference = ", so it ";
  if (const std::size_t at = advice.find(inference); at != std::string::npos) {
    advice.replace(0, at + inference.size(), "It ");
  } else {
    advice = peer.frame == "auto" ? concat("They are no whole JSON message. ", how_to_see_bytes)
                                  : "Either the rest is late, or the peer uses another frame= rule.";
  }
  return concat("peer ", peer.peer.address(), " has sent ", counted(peer.bytes_held, "byte"),
                " that fit no frame of frame=", peer.frame, ": ", preview, preview.ends_with('.') ? " " : ". ", advice);
}

}  // namespace

Watch::Watch(Link& link, LinkAddress address, std::string label)
    : link_(&link),
      address_(std::move(address)),
      label_(std::move(label)),
      has_connections_(!address_.is("udp") && !address_.is("replay") && !address_.is("record") &&
                       !address_.is("shm-slot")) {
  link.on_error([this](const Error& error) { on_error(error); });
  link.on_connect([this](const Peer& peer) {
    had_peer_ = true;
    if (!has_connections_) return;
    if (!address_.listens()) said_.clear();
    say(address_.listens() ? concat("peer ", peer.address(), address_.is("udp-listen") ? " is sending" : " connected")
                           : concat("connected to ", peer.address()));
  });
  link.on_disconnect([this](const Peer& peer) {
    peers_.erase(peer.id());
    if (!has_connections_) return;
    say(concat("peer ", peer.address(), address_.is("udp-listen") ? " fell silent" : " disconnected"));
  });
}

void Watch::on_error(const Error& error) {
  const bool cannot_connect = has_connections_ && !address_.listens() && error.code() == ErrorCode::connection &&
                              error.reason().starts_with("cannot connect");
  if (cannot_connect) return say_once(concat(error.reason(), "; still trying"));
  if (error.code() == ErrorCode::io) file_failed_ = true;
  const bool unrecognised = error.code() == ErrorCode::frame &&
                            error.reason().find("finds no JSON") != std::string::npos &&
                            error.reason().find("probably") == std::string::npos;
  add_error(unrecognised ? Error(error.code(), concat(error.reason(), ' ', how_to_see_bytes), error.place()) : error);
}

Result<void> Watch::close(std::optional<Clock::duration> time) {
  Result<void> closed = time ? link_->close(*time) : link_->close();
  if (closed || closed.error().code() != ErrorCode::io) return closed;
  if (!file_failed_.exchange(true)) {
    ++errors_;
    report(closed.error());
  }
  return {};
}

void Watch::add_error(const Error& error, std::string_view excerpt) {
  ++errors_;
  if (error_throttle_.admits()) report(error, excerpt);
}

void Watch::say(const std::string& line) {
  if (note_throttle_.admits()) note(label_ + line);
}

void Watch::say_once(const std::string& line) {
  if (said_.size() >= most_remembered) said_.clear();
  if (!line.empty() && said_.insert(line).second) say(line);
}

void Watch::tick(bool expecting) {
  const Clock::time_point now = Clock::now();
  if (now < next_look_) return;
  next_look_ = now + 500ms;
  explain_status(expecting, lasting);
}

void Watch::explain(bool expecting) { explain_status(expecting, Clock::duration::zero()); }

void Watch::explain_status(bool expecting, Clock::duration patience) {
  const LinkStatus status = link_->status();
  const Clock::time_point now = Clock::now();
  if (status.peers.empty() && !had_peer_ && now - began_ >= patience) say_once(about_absence(status));

  std::size_t explained = 0;
  for (const PeerStatus& peer : status.peers) {
    PeerState& state = peers_.try_emplace(peer.peer.id(), PeerState{.last_message = now}).first->second;
    if (std::exchange(state.messages, peer.messages_received) != peer.messages_received) state.last_message = now;
    if (now - state.last_message < patience || explained == most_peers_explained) continue;
    // Bytes that keep coming and never make a message are worth a word each time that they have doubled.
    if (peer.bytes_held != 0 && peer.bytes_received < 2 * state.bytes && patience != Clock::duration::zero()) continue;
    const std::string line = about_peer(peer, expecting);
    if (line.empty()) continue;
    state.bytes = peer.bytes_received;
    ++explained;
    say_once(line);
  }
}

std::string Watch::about_absence(const LinkStatus& status) const {
  if (status.state == LinkState::connecting) {
    if (status.last_error || !has_connections_) return "";
    return concat("no answer yet: ", why_no_answer(address_.family()));
  }
  if (status.state != LinkState::listening) return "";
  const std::string_view absent = address_.is("udp-listen") ? "no peer yet: no datagram has come." : "no peer yet.";
  if (status.loopback_only) {
    return concat(absent, " This is on loopback only, so other machines cannot reach it; to let them, use ",
                  address_.parts().scheme(), "://0.0.0.0:", link_->port());
  }
  if (address_.is("udp-listen") || link_->port() == 0) return std::string(absent);
  return concat(absent, " If the other side is a server too, connect to it with ", address_.family(),
                "://HOST:", link_->port());
}

std::string Watch::about_peer(const PeerStatus& peer, bool expecting) const {
  if (peer.bytes_held != 0) return about_held_bytes(peer);
  if (!expecting || peer.bytes_received != 0 || address_.is("replay") || address_.is("record")) return "";
  if (address_.is("udp")) {
    return concat("nothing yet: udp:// hears only replies to what it sends. To receive, use udp-listen://",
                  address_.parts().target());
  }
  if (address_.is("shm-slot")) return "nothing has been written to the shared memory yet";
  if (address_.is("nats")) return "the server is connected, but nothing has been published to this subject";
  return concat("peer ", peer.peer.address(), " is connected, but has sent nothing");
}

std::string why_no_answer(std::string_view scheme) {
  const bool shakes_hands = scheme == "ws" || scheme == "wss" || scheme == "tls" || scheme == "nats";
  return concat("the host may be down or behind a firewall",
                shakes_hands ? concat(", or the server may not speak ", scheme) : "");
}

std::string seconds_text(double seconds) {
  std::array<char, 32> digits{};
  char* const end =
      std::to_chars(digits.data(), digits.data() + digits.size(), seconds, std::chars_format::general, 6).ptr;
  return concat(std::string_view(digits.data(), end), " s");
}

Clock::duration duration_of(double seconds) {
  constexpr double century = 3.15576e9;
  return std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(std::clamp(seconds, 0.0, century)));
}

}  // namespace waybill::cli
