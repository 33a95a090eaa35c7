// Who runs a link's handlers. This has no threads, locks or clocks, so a test can try every order of events.
//
//   state   who holds the turn; whether that thread is blocked; the stop generation; how many runs are under way
//   a run   is a call of `run` or `run_for`, or the thread of `start`, from when it begins to wait for the turn
//
//   event      effect
//   take       granted if the link is open, the run (if any) is not stopped, and nobody holds the turn
//   leave      nobody holds it
//   stop       a new generation, which stops each run under way. If there is none, the next is born stopped
//   start      a run, unless one was started in this generation. It forgets a stop that found no run
//
// `close` waits for the holder to leave, and `stop` does if the holder is a started run. Neither waits for its own
// thread. A handler that waits for another link's turn is BLOCKED, and no handler waits for one that is. So handlers
// cannot wait for each other in a circle.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <utility>

#include "link/phase.hpp"

namespace waybill::links {

class TurnState {
 public:
  /// Any number but 0 that no other living thread has.
  using Thread = std::uintptr_t;

  struct Run {
    std::uint64_t generation = 0;
    bool is_started = false;
    auto operator<=>(const Run&) const = default;
  };

  enum class Answer : std::uint8_t { granted, busy, nested, refused };
  enum class Ending : std::uint8_t { stop, close };

  [[nodiscard]] Run begin_run() noexcept {
    ++runs_;
    return {std::exchange(stop_is_pending_, false) ? generation_ - 1 : generation_};
  }
  [[nodiscard]] std::optional<Run> start(Phase phase) noexcept {
    if (phase != Phase::open || std::exchange(is_started_, true)) return std::nullopt;
    stop_is_pending_ = false;
    return Run{begin_run().generation, true};
  }
  void end_run(const Run& run) noexcept {
    --runs_;
    if (run.is_started && !is_stopped(run)) is_started_ = false;
  }
  void stop() noexcept {
    ++generation_;
    is_started_ = false;
    stop_is_pending_ = runs_ == 0;
  }

  [[nodiscard]] Answer answer(Thread thread, Phase phase, const std::optional<Run>& run) const noexcept {
    if (holder_ == thread) return Answer::nested;
    if (phase != Phase::open || (run && is_stopped(*run))) return Answer::refused;
    return is_free() ? Answer::granted : Answer::busy;
  }
  /// The turn must be free.
  void take(Thread thread, const std::optional<Run>& run) noexcept {
    holder_ = thread;
    held_by_run_ = run;
  }
  void leave() noexcept { take(0, std::nullopt); }
  /// For the holder.
  void set_blocked(bool is_blocked) noexcept { is_blocked_ = is_blocked; }

  /// `in_handler`: the thread holds the turn of any link.
  [[nodiscard]] bool must_wait(Ending ending, Thread thread, bool in_handler) const noexcept {
    if (is_free() || holder_ == thread || (in_handler && is_blocked_)) return false;
    return ending == Ending::close || is_held_by_stopped_thread();
  }

  [[nodiscard]] bool is_free() const noexcept { return holder_ == 0; }
  [[nodiscard]] bool is_held_by(Thread thread) const noexcept { return holder_ == thread; }
  [[nodiscard]] bool is_held_by(const Run& run) const noexcept { return held_by_run_ == run; }
  [[nodiscard]] bool is_stopped(const Run& run) const noexcept { return run.generation != generation_; }
  [[nodiscard]] std::uint64_t generation() const noexcept { return generation_; }

  auto operator<=>(const TurnState&) const = default;

 private:
  [[nodiscard]] bool is_held_by_stopped_thread() const noexcept {
    return held_by_run_ && held_by_run_->is_started && is_stopped(*held_by_run_);
  }

  Thread holder_ = 0;
  std::optional<Run> held_by_run_;
  std::uint64_t generation_ = 1;
  unsigned runs_ = 0;
  bool is_blocked_ = false;
  bool is_started_ = false;
  bool stop_is_pending_ = false;
};

}  // namespace waybill::links
