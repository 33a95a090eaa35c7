// What has arrived and waits for its handlers. The handlers' thread takes all of it at once, by swapping memory, so a
// message costs one copy, and no allocation or lock of its own.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <waybill/core/buffer.hpp>
#include <waybill/link/status.hpp>

#include "transport/transport.hpp"

namespace waybill::links {

struct Event {
  enum class Kind : std::uint8_t { messages, connect, disconnect, error, end };

  Kind kind = Kind::messages;
  Peer peer{};
  std::optional<Error> error{};
  std::size_t end = 0;  ///< Its messages lie between the previous event's and this offset.
  std::chrono::system_clock::time_point time{};
  std::string frame{};  ///< The rule that `frame=auto` has recognised.
  /// Runs after the last message's handler, or before a disconnect's.
  std::function<void(transport::Outcome)> acknowledge{};
  transport::Outcome outcome = transport::Outcome::handled;
};

/// Events in order, and their messages, each after its size.
struct Mail {
  std::vector<Event> events;
  Buffer bytes;
  std::size_t messages = 0;

  void add_message(std::string_view message) {
    const std::size_t size = message.size();
    const std::size_t at = bytes.size();
    bytes.resize(at + sizeof size + size);
    std::memcpy(bytes.data() + at, &size, sizeof size);
    if (size != 0) std::memcpy(bytes.data() + at + sizeof size, message.data(), size);
    ++messages;
  }
  /// Moves `offset` to the next message.
  std::string_view read_message(std::size_t& offset) const noexcept {
    std::size_t size = 0;
    std::memcpy(&size, bytes.data() + offset, sizeof size);
    offset += sizeof size + size;
    return {bytes.data() + offset - size, size};
  }
  /// Keeps its memory, unless a burst made that large.
  void clear();
};

class Inbox {
 public:
  /// Exclusive access for adding. Those who wait are told when it ends.
  class Writer {
   public:
    explicit Writer(Inbox& inbox) : inbox_(&inbox), lock_(inbox.mutex_) {}
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer();

    [[nodiscard]] bool closed() const noexcept { return inbox_->closed_; }
    void count_bytes(std::size_t bytes) noexcept { inbox_->stats_.bytes_received += bytes; }
    /// The messages belong to the next event added.
    void add_message(std::string_view message) {
      if (inbox_->tap_) inbox_->tap_->add(message);
      inbox_->mail_.add_message(message);
      ++inbox_->stats_.messages_received;
    }
    void add(Event&& event);
    /// If the inbox is full, this gives true and resumes the channel when there is room.
    bool pause_if_full(const std::weak_ptr<transport::Channel>& channel);

   private:
    Inbox* inbox_;
    std::unique_lock<std::mutex> lock_;
  };

  /// `on_arrival` is called with no lock held.
  Inbox(transport::EventLoop& loop, std::size_t limit, std::function<void()> on_arrival);

  void set_tap(std::unique_ptr<transport::Tap> tap);
  void add(Event event) { Writer(*this).add(std::move(event)); }

  [[nodiscard]] bool has_mail() const noexcept { return has_mail_.load(); }
  /// Swaps all that waits for `empty`.
  void take(Mail& empty);
  /// Drops what waits and all that follows, but lets channels read on, so that they can drain. Fails if the tap
  /// has, because that error event may be among what is dropped.
  Result<void> close();

  void count_dropped(std::size_t messages);
  void count_error();
  void add_to(LinkStats& stats);

 private:
  [[nodiscard]] std::size_t size() const noexcept { return mail_.bytes.size() + size_of_events_; }
  void flush_tap();
  void resume_all(std::unique_lock<std::mutex>& lock);

  transport::EventLoop* loop_;
  std::size_t limit_;
  std::function<void()> on_arrival_;
  std::atomic<bool> has_mail_{false};

  std::mutex mutex_;
  Mail mail_;
  std::size_t size_of_events_ = 0;
  std::vector<std::shared_ptr<transport::Channel>> paused_;
  std::unique_ptr<transport::Tap> tap_;
  Result<void> tapped_;
  LinkStats stats_;
  bool closed_ = false;
};

}  // namespace waybill::links
