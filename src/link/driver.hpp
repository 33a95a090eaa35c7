// Who runs a link's event loop. A thread of the link's does, unless a user's thread is waiting for messages: that one
// then reads the sockets itself, so that no message changes threads. It lets go of the loop while it runs handlers,
// and the link's thread takes over if that lasts more than a millisecond or two.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>

#include "transport/transport.hpp"

namespace waybill::links {

using transport::Clock;

class Driver {
 public:
  /// A waiting user's thread polls for up to `spin` before it sleeps, as long as that tends to pay.
  Driver(transport::EventLoop& loop, std::chrono::nanoseconds spin);

  void start(transport::Transport& transport);
  /// Afterwards nothing runs the loop. No thread may be in `drive_until`.
  void stop();

  /// Runs the loop on this thread until `ready` holds or the deadline passes. One thread at a time may call it.
  void drive_until(const std::function<bool()>& ready, Clock::time_point deadline);
  /// From any thread: `ready` may have come to hold.
  void wake() {
    if (asleep_.load() && !loop_->runs_on_this_thread() && asleep_.exchange(false)) loop_->interrupt();
  }

  /// While a user's thread attends, work posted to the loop waits for it to come back from its handlers.
  void set_attended(bool attended);
  [[nodiscard]] bool attended() const noexcept { return attended_.load(); }
  /// If nobody runs the loop, the link's thread starts to at once.
  void hurry();

 private:
  enum class Holder : std::uint8_t { nobody, background, user };

  void stand_by();
  void serve(std::unique_lock<std::mutex>& lock);
  void take();
  void release();
  bool spin_until(const std::function<bool()>& ready, Clock::time_point deadline);
  bool look_for_input(const std::function<bool()>& ready, Clock::time_point now);
  void count_turn() noexcept { turns_.store(turns_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed); }

  transport::EventLoop* loop_;
  transport::Transport* transport_ = nullptr;
  std::chrono::nanoseconds spin_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Holder holder_ = Holder::nobody;
  bool urgent_ = true;
  bool parked_ = false;
  bool quit_ = false;
  std::atomic<bool> wanted_{false};
  std::atomic<bool> asleep_{false};
  std::atomic<bool> attended_{false};
  std::atomic<std::uint64_t> turns_{0};  ///< Grows while a user's thread keeps the loop going.
  std::thread thread_;

  // For the thread in `drive_until`.
  unsigned waits_without_spin_ = 0;
  unsigned penalty_ = 0;
  bool shares_processor_ = false;
  Clock::time_point polled_at_;
};

}  // namespace waybill::links
