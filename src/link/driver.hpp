// Who runs a link's event loop. A thread of the link's does, unless a user's thread is waiting for a message or an
// answer: that one then reads the sockets itself, so that no message changes threads. It lets go of the loop while it
// runs handlers, and the link's thread takes over if that lasts more than a millisecond or two. If several wait, one
// leads and the others follow: they sleep until they have what they want or the loop is free.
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
  /// Afterwards nothing runs the loop, and `drive_until` returns at once.
  void stop();

  /// Sees that the loop runs until `ready` holds or the deadline passes. `ready` may only read atomics.
  void drive_until(const std::function<bool()>& ready, Clock::time_point deadline);
  /// From any thread: `ready` may have come to hold.
  void wake() {
    if (asleep_.load() && !loop_->runs_on_this_thread() && asleep_.exchange(false)) loop_->interrupt();
    if (followers_.load() != 0) wake_followers();
  }

  /// While a user's thread attends, work posted to the loop waits for it to come back from its handlers.
  void set_attended(bool attended);
  /// If nobody runs the loop, the link's thread starts to at once.
  void hurry();

 private:
  enum class Holder : std::uint8_t { nobody, background, user };

  void stand_by();
  void serve(std::unique_lock<std::mutex>& lock);
  bool take(const std::function<bool()>& ready, Clock::time_point deadline);
  void wake_followers();
  void release();
  bool spin_until(const std::function<bool()>& ready, Clock::time_point deadline);
  bool look_for_input(const std::function<bool()>& ready, Clock::time_point now);
  void count_turn() noexcept { turns_.store(turns_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed); }

  transport::EventLoop* loop_;
  transport::Transport* transport_ = nullptr;
  std::chrono::nanoseconds spin_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::condition_variable leader_changed_;
  Holder holder_ = Holder::nobody;
  bool has_leader_ = false;  ///< A user's thread has the loop, or is taking it from the link's.
  bool urgent_ = true;
  bool parked_ = false;
  std::atomic<bool> quit_{false};
  std::atomic<unsigned> followers_{0};
  std::atomic<bool> wanted_{false};
  std::atomic<bool> asleep_{false};
  std::atomic<bool> attended_{false};
  std::atomic<std::uint64_t> turns_{0};  ///< Grows while a user's thread keeps the loop going.
  std::thread thread_;

  // For the leader.
  unsigned waits_without_spin_ = 0;
  unsigned penalty_ = 0;
  bool shares_processor_ = false;
  Clock::time_point polled_at_;
};

}  // namespace waybill::links
