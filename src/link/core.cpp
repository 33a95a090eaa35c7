#include "link/core.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#ifndef _WIN32
#include <unistd.h>
#endif

#include "codec/message.hpp"
#include "core/inlining.hpp"
#include "link/peer_line.hpp"
#include "text/text.hpp"
#include "transport/log/record.hpp"
#include "transport/options.hpp"

namespace waybill::detail {
namespace {

using links::Clock;
using links::Event;
using transport::Role;

constexpr std::chrono::milliseconds first_retry{10};
constexpr std::chrono::milliseconds last_retry{500};
/// A connection that ends sooner counts as a failed attempt.
constexpr std::chrono::seconds steady_after{1};

std::uint64_t next_peer_id() {
  static std::atomic<std::uint64_t> last{0};
  return ++last;
}

std::int64_t this_process() noexcept {
#ifdef _WIN32
  return 0;  // There is no fork.
#else
  return ::getpid();
#endif
}

/// `scheme://host:port/path` with another port.
std::string with_port(const waybill::Address& address, std::uint16_t port) {
  const std::string_view target = address.target();
  const std::string_view authority = target.substr(0, target.find('/'));
  const std::size_t colon = authority.rfind(':');
  const std::string_view host = authority.ends_with(']') ? authority : authority.substr(0, colon);
  return concat(address.scheme(), "://", host.empty() ? "127.0.0.1" : host, ":", port, target.substr(authority.size()));
}

}  // namespace

LinkCore::LinkCore(waybill::Address address, links::Settings settings)
    : address_(std::move(address)),
      settings_(std::move(settings)),
      driver_(loop_, settings_.spin),
      inbox_(loop_, settings_.max_queue,
             [this] {
               driver_.wake();
               dispatcher_.announce();
             }),
      sender_(settings_, loop_, driver_),
      dispatcher_(settings_, inbox_, driver_, loop_, [this] { return this->address(); }),
      process_(this_process()),
      shown_(address_.text()) {}

Result<void> LinkCore::open(const transport::Scheme& scheme) {
  Result<std::unique_ptr<transport::Transport>> opened = scheme.open(address_, *this);
  if (!opened) return opened.error();
  transport_ = std::move(*opened);
  if (Result<void> tapped = open_tap(); !tapped) return tapped;
  if (settings_.role == Role::client) loop_.post([this] { connect(); });
  driver_.start(*transport_);
  return {};
}

Result<void> LinkCore::open_tap() {
  if (!address_.option("record")) return {};
  Result<std::unique_ptr<transport::Tap>> tap = transport::open_tap(address_);
  if (!tap) return tap.error();
  inbox_.set_tap(std::move(*tap));
  return {};
}

WAYBILL_INLINE Result<void> LinkCore::send(const links::Outgoing& message, const Peer* to) {
  const std::size_t size = message.body.size() + (message.nul ? 1 : 0);
  if (size > settings_.max_message || (size == 0 && settings_.for_unreal())) return refusal_of(message.body);
  const Result<void> sent = sender_.send(message, to);
  return sent ? Result<void>() : placed(sent.error());
}

Result<void> LinkCore::send(std::string_view body, bool text, const Peer* to) {
  return send(links::Outgoing{body, text, text && settings_.nul}, to);
}

Result<void> LinkCore::send_bare_text(std::string_view text) {
  return send(links::Outgoing{text, true, false}, nullptr);
}

WAYBILL_COLD Error LinkCore::refusal_of(std::string_view body) {
  if (body.empty())
    return placed({ErrorCode::frame, "dialect=unreal refuses an empty message, which derails the plugin"});
  return placed({ErrorCode::limit, concat("the message has ", body.size(), " bytes (limit: max_message, ",
                                          size_text(settings_.max_message), ")")});
}

Result<void> LinkCore::send(Reference object, const Peer* to) {
  links::SpareBuffer::Loan json(spare_);
  if (const Result<void> written = codec::append_message(object, *json, settings_.writing); !written) {
    return placed(written.error());
  }
  return send((*json).view(), true, to);
}

// The user's code gets onto the loop in only these two ways.
WAYBILL_COLD Error LinkCore::refusal_on_loop(std::string_view call) {
  return placed(
      {ErrorCode::invalid_argument,
       concat(call, " cannot be called from on_ready or from a signal handler: wake another thread or set a flag")});
}

std::size_t LinkCore::run(Clock::time_point deadline) {
  if (!loop_.runs_on_this_thread()) return dispatcher_.run(deadline);
  report(refusal_on_loop("run"));
  return 0;
}

Result<void> LinkCore::receive(TypedHandler handler, std::chrono::nanoseconds time) {
  if (loop_.runs_on_this_thread()) return refusal_on_loop("receive");
  const Type& type = *handler.type;
  if (links::Dispatcher::is_nested_too_deeply()) {
    return placed({ErrorCode::limit, concat("cannot wait for ", type.name(), " inside ", links::Dispatcher::most_nested,
                                            " nested handlers: each message that comes while a handler is in receive "
                                            "starts another. Take the reply in a handler of its own")});
  }
  if (dispatcher_.receive({.handler = std::move(handler)}, time)) return {};
  const std::string none = concat("no ", type.name(), " came");
  if (dispatcher_.is_closing()) return placed({ErrorCode::closed, concat(none, ": the link is closed")});
  if (dispatcher_.has_ended()) return placed({ErrorCode::closed, concat(none, " before the end of the recording")});
  const std::string_view cause = sender_.has_peer() ? "" : ": the link has no peer";
  return explained(Error(ErrorCode::timeout, concat(none, " within ", transport::time_text(time), cause)));
}

Result<void> LinkCore::flush(std::chrono::nanoseconds time) { return explained(sender_.flush(time)); }

Result<void> LinkCore::explained(const Result<void>& outcome) {
  if (outcome) return {};
  std::string reason = outcome.error().reason();
  const std::lock_guard lock(mutex_);
  if (last_error_) reason += concat(" (", last_error_->reason(), ")");
  return Error(outcome.error().code(), reason, {shown_});
}

Result<void> LinkCore::close(std::chrono::nanoseconds time) {
  if (loop_.runs_on_this_thread()) return refusal_on_loop("close");
  dispatcher_.close();
  const std::lock_guard closing(close_mutex_);
  if (const std::lock_guard lock(mutex_); std::exchange(closed_, true)) return {};
  if (transport_) loop_.post([this] { transport_->stop_accepting(); });
  const Result<void> recorded = inbox_.close();
  sender_.finish_all(time);
  driver_.stop();
  for (const std::shared_ptr<links::Route>& route : sender_.routes(true)) route->drop({});
  abort_channels();
  transport_.reset();
  loop_.shut_down();
  Result<void> sent = explained(sender_.close());
  if (recorded) return sent;
  if (sent) return placed(recorded.error());
  return placed({sent.error().code(), concat(sent.error().reason(), "; also, ", recorded.error().reason())});
}

bool LinkCore::is_inherited() const noexcept { return process_ != this_process(); }

std::string LinkCore::address() {
  const std::lock_guard lock(mutex_);
  return shown_;
}

std::uint16_t LinkCore::port() {
  const std::lock_guard lock(mutex_);
  return port_;
}

LinkStats LinkCore::stats() {
  LinkStats stats;
  sender_.add_to(stats);
  stats.unsent = stats.dropped;
  inbox_.add_to(stats);
  return stats;
}

LinkStatus LinkCore::status() {
  LinkStatus status;
  for (const std::shared_ptr<links::Route>& route : sender_.routes()) {
    status.peers.push_back(std::static_pointer_cast<links::PeerLine>(route)->status());
  }
  status.gap = sender_.has_gap();
  status.listener = settings_.role != Role::client;
  status.state = status.listener ? LinkState::listening : LinkState::connecting;
  if (!status.peers.empty()) status.state = LinkState::connected;
  if (dispatcher_.has_ended()) status.state = LinkState::ended;
  const std::lock_guard lock(mutex_);
  if (closed_) status.state = LinkState::closed;
  status.loopback_only = loopback_only_;
  if (last_error_) status.last_error = last_error_->in(shown_);
  status.progress = progress_;
  return status;
}

std::size_t LinkCore::max_packet() const { return settings_.max_message + 4096; }

std::shared_ptr<transport::Line> LinkCore::attach(std::shared_ptr<transport::Channel> channel, std::string address,
                                                  transport::Writes writes) {
  auto line = std::make_shared<links::PeerLine>(*this, channel, Peer(next_peer_id(), std::move(address)), writes);
  const Result<void> attached = sender_.attach(line, std::move(channel));
  const Clock::time_point now = Clock::now();
  std::unique_lock lock(mutex_);
  if (attached) {
    last_error_.reset();
    attached_at_ = now;
    return line;
  }
  // Clients retry, so each refusal reported would be a flood.
  if (attached.error().code() == ErrorCode::limit && now - turned_away_at_ > std::chrono::seconds(1)) {
    turned_away_at_ = now;
    lock.unlock();
    report(attached.error());
  }
  return nullptr;
}

void LinkCore::note_peer_gone(const std::optional<Error>& why) {
  if (settings_.role != Role::client) return;
  if (why) sender_.note_failure();
  {
    const std::lock_guard lock(mutex_);
    if (!exhausted_ && (why || !closed_)) {
      last_error_ = why ? *why : Error(ErrorCode::connection, "the peer closed the connection");
    }
    if (Clock::now() - attached_at_ >= steady_after) retry_after_ = {};
  }
  connect_later();
}

void LinkCore::abort_later(std::shared_ptr<transport::Channel> channel) {
  {
    const std::lock_guard lock(mutex_);
    doomed_.push_back(std::move(channel));
  }
  loop_.post([this] { abort_channels(); });
}

void LinkCore::abort_channels() {
  std::unique_lock lock(mutex_);
  const auto channels = std::exchange(doomed_, {});
  lock.unlock();
  for (const std::shared_ptr<transport::Channel>& channel : channels) channel->abort();
}

void LinkCore::failed(const Error& why) {
  if (settings_.role != Role::client) return report(why);
  std::unique_lock lock(mutex_);
  const bool is_repeat = last_error_ && last_error_->reason() == why.reason();
  last_error_ = why;
  lock.unlock();
  if (!is_repeat) report(why);
  connect_later();
}

void LinkCore::connect_later() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(connect_pending_, true)) return;
  retry_after_ = std::clamp<Clock::duration>(retry_after_ * 2, first_retry, last_retry);
  loop_.after(retry_after_, [this] { connect(); });
}

void LinkCore::connect() {
  {
    const std::lock_guard lock(mutex_);
    connect_pending_ = false;
    if (exhausted_) return;
  }
  abort_channels();
  if (sender_.wants_peer()) transport_->connect();
}

void LinkCore::report(const Error& error) { inbox_.add({.kind = Event::Kind::error, .error = error}); }

void LinkCore::dropped(std::size_t messages) { inbox_.count_dropped(messages); }

void LinkCore::listening(std::uint16_t port, bool loopback_only) {
  const std::lock_guard lock(mutex_);
  shown_ = with_port(address_, port);
  port_ = port;
  loopback_only_ = loopback_only;
}

void LinkCore::limit_packets(std::size_t bytes, std::string what) { sender_.limit_packets(bytes, std::move(what)); }

void LinkCore::progress(double fraction) {
  const std::lock_guard lock(mutex_);
  progress_ = fraction;
}

void LinkCore::exhausted() {
  if (const std::lock_guard lock(mutex_); std::exchange(exhausted_, true)) return;
  inbox_.add({.kind = Event::Kind::end});
}

}  // namespace waybill::detail
