#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <utility>

#include <waybill/core/buffer.hpp>

namespace boost::asio {
class io_context;
}

namespace waybill::transport {

using Clock = std::chrono::steady_clock;

/// A link's Asio event loop, behind a header that needs no Boost.
class EventLoop {
 public:
  EventLoop();
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  ~EventLoop();

  boost::asio::io_context& context() noexcept;

  /// From any thread. Callbacks run in the order posted, and never inside this call.
  void post(std::function<void()> callback);
  /// From any thread. It cannot be cancelled; for that, use a timer of Asio's.
  void after(Clock::duration delay, std::function<void()> callback);
  [[nodiscard]] bool runs_on_this_thread() const noexcept;
  /// 256 KiB to read into, for the length of one callback.
  std::span<char> scratch();

  // For the link alone.

  /// Sets what each `post` calls afterwards, before there are other threads.
  void on_post(std::function<void()> callback) { on_post_ = std::move(callback); }
  /// Likewise, what is called when a callback has run out of memory. The loop goes on.
  void on_exhaustion(std::function<void()> callback) { on_exhaustion_ = std::move(callback); }
  /// Whether a callback from `post` is waiting.
  [[nodiscard]] bool has_posts() const noexcept { return posts_.load() != 0; }
  /// Runs one callback, waiting for it until the deadline.
  void run_one(Clock::time_point deadline);
  /// Runs one callback if one is ready.
  bool poll_one();
  /// From any thread: makes the current or the next `run_one` return.
  void interrupt();
  /// Destroys every waiting callback uncalled.
  void shut_down();

 private:
  class Context;
  std::atomic<int> posts_{0};
  std::unique_ptr<Context> context_;
  Buffer scratch_;
  std::function<void()> on_post_;
  std::function<void()> on_exhaustion_;
};

}  // namespace waybill::transport
