#include "link/driver.hpp"

#include <algorithm>
#include <utility>

#include "transport/threads.hpp"

namespace waybill::links {
namespace {

constexpr std::chrono::milliseconds tick{1};
/// How often a thread that spins on memory also looks at sockets and timers.
constexpr std::chrono::microseconds poll_interval{200};
constexpr std::chrono::microseconds yield_after{3};
/// A yield that lasts this long let another thread run.
constexpr std::chrono::microseconds handed_over_after{2};
/// In a row, because reading the clock takes longer than a look.
constexpr unsigned looks_at_memory = 16;
constexpr unsigned worst_penalty = 64;
/// A yield that lasts this long went to another program's work. Such a spin costs far more than a sleep.
constexpr std::chrono::microseconds crowded_after{500};
constexpr unsigned crowded_penalty = 4096;

}  // namespace

Driver::Driver(transport::EventLoop& loop, std::chrono::nanoseconds spin)
    : loop_(&loop), spin_(std::thread::hardware_concurrency() > 1 ? spin : std::chrono::nanoseconds(0)) {
  loop.on_post([this] {
    if (!attended_.load()) hurry();
  });
}

void Driver::start(transport::Transport& transport) {
  transport_ = &transport;
  thread_ = transport::start_thread([this] { stand_by(); });
}

void Driver::stop() {
  {
    std::unique_lock lock(mutex_);
    quit_ = true;
    wanted_ = true;
    changed_.notify_all();
    leader_changed_.notify_all();
    loop_->interrupt();
    leader_changed_.wait(lock, [this] { return !has_leader_; });
  }
  if (thread_.joinable()) thread_.join();
}

void Driver::set_attended(bool attended) {
  attended_ = attended;
  if (!attended && loop_->has_posts()) hurry();
}

void Driver::hurry() {
  const std::lock_guard lock(mutex_);
  if (holder_ != Holder::nobody || urgent_) return;
  urgent_ = true;
  changed_.notify_all();
}

void Driver::stand_by() {
  std::unique_lock lock(mutex_);
  bool neglected = false;
  while (!quit_) {
    if (holder_ == Holder::nobody && !wanted_ && (urgent_ || neglected)) {
      serve(lock);
    } else if (holder_ == Holder::user && neglected) {
      // The user's thread is asleep in the loop. Ticking meanwhile would make an idle link cost time.
      parked_ = true;
      changed_.wait(lock, [this] { return !parked_ || quit_.load(); });
    }
    const std::uint64_t seen = turns_.load(std::memory_order_relaxed);
    changed_.wait_for(lock, tick, [this] { return quit_ || (urgent_ && !wanted_); });
    neglected = turns_.load(std::memory_order_relaxed) == seen;
  }
}

void Driver::serve(std::unique_lock<std::mutex>& lock) {
  holder_ = Holder::background;
  urgent_ = false;
  lock.unlock();
  while (!wanted_.load()) {
    transport_->rest();
    loop_->run_one(Clock::time_point::max());
  }
  lock.lock();
  holder_ = Holder::nobody;
  changed_.notify_all();
}

bool Driver::take(const std::function<bool()>& ready, Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  if (has_leader_) {
    const auto is_over = [&] { return !has_leader_ || quit_ || ready(); };
    ++followers_;
    if (deadline == Clock::time_point::max()) {
      leader_changed_.wait(lock, is_over);
    } else {
      leader_changed_.wait_until(lock, deadline, is_over);
    }
    --followers_;
  }
  if (has_leader_ || quit_ || ready()) return false;
  has_leader_ = true;
  if (holder_ == Holder::background) {
    wanted_ = true;
    loop_->interrupt();
    changed_.wait(lock, [this] { return holder_ == Holder::nobody; });
    wanted_ = false;
  }
  holder_ = Holder::user;
  urgent_ = false;
  return true;
}

void Driver::release() {
  const std::lock_guard lock(mutex_);
  holder_ = Holder::nobody;
  has_leader_ = false;
  urgent_ = !attended_.load() && followers_.load() == 0 && loop_->has_posts();
  if (std::exchange(parked_, false) || urgent_) changed_.notify_all();
  if (followers_.load() != 0 || quit_) leader_changed_.notify_all();
}

void Driver::wake_followers() {
  const std::lock_guard lock(mutex_);
  leader_changed_.notify_all();
}

void Driver::drive_until(const std::function<bool()>& ready, Clock::time_point deadline) {
  if (!take(ready, deadline)) return;
  bool done = spin_until(ready, deadline);
  while (!done) {
    transport_->rest();
    asleep_ = true;
    if (!ready() && !quit_) {
      loop_->run_one(deadline);
      count_turn();
    }
    asleep_ = false;
    done = ready() || quit_ || (deadline != Clock::time_point::max() && Clock::now() >= deadline);
  }
  release();
}

// Each spin in vain doubles the number of waits that go without, so sparse traffic pays little.
bool Driver::spin_until(const std::function<bool()>& ready, Clock::time_point deadline) {
  if (spin_.count() == 0) return false;
  if (waits_without_spin_ != 0) {
    --waits_without_spin_;
    return false;
  }
  const Clock::time_point start = Clock::now();
  const Clock::time_point end = std::min(deadline, start + spin_);
  Clock::time_point now = start;
  for (; now < end; now = Clock::now()) {
    // The peer may be waiting for this very processor. If it was last time, looking before it has run is in vain.
    if (shares_processor_ || now - start > yield_after) {
      std::this_thread::yield();
      const Clock::time_point before = std::exchange(now, Clock::now());
      shares_processor_ = now - before > handed_over_after && now < end;
      if (now >= end) break;
    }
    if (look_for_input(ready, now)) {
      penalty_ /= 2;
      return true;
    }
  }
  const bool was_crowded_out = now - end > crowded_after;
  penalty_ = was_crowded_out ? std::clamp(penalty_ * 4, worst_penalty, crowded_penalty)
                             : std::clamp(penalty_ * 2, 1U, worst_penalty);
  waits_without_spin_ = penalty_ - 1;
  return false;
}

bool Driver::look_for_input(const std::function<bool()>& ready, Clock::time_point now) {
  const bool in_memory = transport_->can_spin();
  if (!in_memory || loop_->has_posts() || now - polled_at_ > poll_interval) {
    polled_at_ = loop_->poll_one() ? Clock::time_point() : now;
    count_turn();
  }
  if (!in_memory) return ready();
  for (unsigned look = 0; look < looks_at_memory; ++look) {
    transport_->spin();
    if (ready()) return true;
  }
  return false;
}

}  // namespace waybill::links
