#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <waybill/core/api.hpp>
#include <waybill/core/result.hpp>
#include <waybill/link/handler.hpp>
#include <waybill/link/peer.hpp>
#include <waybill/link/status.hpp>

namespace waybill {

class Link;

/// Opens a link, such as `tcp-listen://127.0.0.1:8000?frame=lf`. A listener is listening when this returns. A client
/// connects in the background, so an absent server is no error here.
WAYBILL_API Result<Link> open(std::string_view address);

namespace detail {

class LinkCore;

/// A time to wait, from any `std::chrono::duration`. Negative means none, and anything over a century, a century.
struct Wait {
  template <class Count, class Period>
  constexpr Wait(std::chrono::duration<Count, Period> time) noexcept {  // NOLINT(*-explicit-*): it stands for durations
    constexpr std::chrono::duration<double> century = std::chrono::hours(24 * 36525);
    const std::chrono::duration<double> seconds = time;
    if (seconds.count() > 0)
      length = std::chrono::ceil<std::chrono::nanoseconds>(seconds < century ? seconds : century);
  }
  std::chrono::nanoseconds length{0};
};

}  // namespace detail

/// Messages to and from other programs. Every member may be called from any thread, and from a handler. Handlers run
/// one at a time, only inside `poll`, `run`, `run_for` or `receive`, or on the thread of `start`.
class WAYBILL_API Link {
 public:
  /// A closed link, as is one that was moved from.
  Link() noexcept;
  Link(Link&& other) noexcept;
  /// Closes this link first.
  Link& operator=(Link&& other) noexcept;
  /// Closes the link. If something accepted did not leave, it says so on standard error.
  ~Link();

  // Sending. Success means queued, not delivered; no later call is needed for the message to leave. The forms without
  // `_to` send to every peer.

  /// The text must be UTF-8.
  Result<void> send_text(std::string_view text);
  Result<void> send_text_to(const Peer& peer, std::string_view text);
  Result<void> send_bytes(std::span<const std::byte> bytes);
  Result<void> send_bytes_to(const Peer& peer, std::span<const std::byte> bytes);
  /// Sends JSON that is already written. It is not parsed, and no envelope is added. `dialect=unreal` escapes what is
  /// not ASCII.
  Result<void> send_json(std::string_view json);
  Result<void> send_json_to(const Peer& peer, std::string_view json);

  // Handlers. A second one for the same thing replaces the first. One for messages may take a `const Delivery&` as a
  // second parameter. An exception from a handler becomes an error event.

  /// `void(std::string_view)`: UTF-8 without trailing NULs, valid during the call.
  template <class Function>
  void on_text(Function function) {
    set_handler(detail::HandlerSlot::text, detail::message_handler<std::string_view>(std::move(function)));
  }
  /// `void(std::span<const std::byte>)`, valid during the call.
  template <class Function>
  void on_bytes(Function function) {
    set_handler(detail::HandlerSlot::bytes, detail::message_handler<std::span<const std::byte>>(std::move(function)));
  }
  /// `void(const Delivery&)`: takes every message unread, whatever it holds, in place of the other handlers.
  template <class Function>
  void on_message(Function function) {
    set_handler(detail::HandlerSlot::message, detail::event_handler<Delivery>(std::move(function)));
  }
  /// `void(const Peer&)`, before that peer's first message.
  template <class Function>
  void on_connect(Function function) {
    set_handler(detail::HandlerSlot::connect, detail::event_handler<Peer>(std::move(function)));
  }
  /// `void(const Peer&)`, after that peer's last message.
  template <class Function>
  void on_disconnect(Function function) {
    set_handler(detail::HandlerSlot::disconnect, detail::event_handler<Peer>(std::move(function)));
  }
  /// `void(const Error&)`. Without one, errors go to standard error.
  template <class Function>
  void on_error(Function function) {
    set_handler(detail::HandlerSlot::error, detail::event_handler<Error>(std::move(function)));
  }
  /// `void()`: `poll` has something to do. It is called on a thread of the link's, and should only wake your event
  /// loop. It is not called again before the next `poll`.
  template <class Function>
  void on_ready(Function function) {
    set_handler(detail::HandlerSlot::ready, detail::event_handler<void>(std::move(function)));
  }

  // Running handlers. Each call gives the number of messages and other events that it dealt with.

  /// Deals with at most `most` of the events that are waiting now. It never blocks, and does nothing while another
  /// thread runs the handlers.
  std::size_t poll(std::size_t most = ~std::size_t{0});
  /// Runs until `stop`, `close` or the end of a replay.
  std::size_t run();
  std::size_t run_for(detail::Wait time);
  /// Calls `run` on a thread of the link's.
  void start();
  /// Ends `run`, `run_for` or `start` after the current handler. If none is under way, the next one ends at once.
  void stop();

  /// Waits for all that was accepted to leave. It fails if time runs out, or if any was lost since the last `flush`.
  Result<void> flush(detail::Wait time = std::chrono::seconds(5));
  /// Flushes, half-closes and drains, within the time given or else that of `linger=`. No handler runs after it
  /// returns.
  Result<void> close();
  Result<void> close(detail::Wait time);

  /// The address without its options, user or password, and with a listener's real port.
  [[nodiscard]] std::string address() const;
  /// The port that a listener is on, or 0.
  [[nodiscard]] std::uint16_t port() const;
  [[nodiscard]] bool connected() const;
  /// Oldest first.
  [[nodiscard]] std::vector<Peer> peers() const;
  [[nodiscard]] LinkStats stats() const;
  [[nodiscard]] LinkStatus status() const;

 private:
  friend Result<Link> open(std::string_view address);

  void set_handler(detail::HandlerSlot slot, detail::Handler handler);

  std::shared_ptr<detail::LinkCore> core_;
};

}  // namespace waybill
