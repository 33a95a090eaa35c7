// A link's peers and what is queued for each. When the line is quiet, `send` writes from the caller's thread. When it
// is busy, messages gather while the loop is on its way to write them, so batches grow with the load and no timer is
// involved. One mutex guards it all, and is never held during a call to a transport.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <waybill/link/status.hpp>

#include "link/driver.hpp"
#include "link/outbox.hpp"
#include "link/settings.hpp"

namespace waybill::links {

/// The sending half of a peer.
class Route : public std::enable_shared_from_this<Route> {
 public:
  Route(Peer peer, transport::Writes writes, ChunkPool& pool)
      : peer_(std::move(peer)), writes_(writes), outbox_(pool) {}
  Route(const Route&) = delete;
  Route& operator=(const Route&) = delete;
  virtual ~Route() = default;

  [[nodiscard]] const Peer& peer() const noexcept { return peer_; }
  /// Ends the peer from the link's side. It is called with no lock held.
  virtual void drop(const std::optional<Error>& /*why*/) {}

 private:
  friend class Sender;
  enum class State : std::uint8_t { unopened, idle, scheduled, writing, blocked, finished };

  Peer peer_;
  transport::Writes writes_;
  Outbox outbox_;
  std::shared_ptr<transport::Channel> channel_;  ///< Null once detached.
  SharedFraming framing_;
  State state_ = State::unopened;
  bool finishing_ = false;  ///< It takes no more messages.
  bool in_schedule_ = false;
  std::thread::id writer_;
  std::optional<std::size_t> wrote_early_;        ///< From a `wrote` that overtook the return of its write.
  std::optional<Clock::time_point> stuck_since_;  ///< The transport has been offered more and taken nothing.
};

class Sender {
 public:
  Sender(const Settings& settings, transport::EventLoop& loop, Driver& driver);

  /// To one peer, or to all if `to` is null. Inside a handler it never waits.
  Result<void> send(const Outgoing& message, const Peer* to);
  Result<void> flush(std::chrono::nanoseconds time);
  /// Refuses further messages, and waits until each peer has had the rest and gone.
  void finish_all(std::chrono::nanoseconds time);
  /// Fails if anything was lost since the last flush. No route may be left.
  Result<void> close();

  // The life of a route.

  ChunkPool& pool() noexcept { return pool_; }
  /// Fails with `closed` or `limit`.
  Result<void> attach(const std::shared_ptr<Route>& route, std::shared_ptr<transport::Channel> channel);
  void open(Route& route);
  void set_framing(Route& route, SharedFraming framing);
  void wrote(Route& route, std::size_t amount);
  /// The channel is finished once its queue is empty.
  void finish(Route& route);
  [[nodiscard]] bool is_stalled(const Route& route);
  /// Waits for a write on another thread. Gives the channel, or null if this was done before.
  std::shared_ptr<transport::Channel> detach(Route& route);

  /// Input suggests that the next message is an answer, which should not wait for company.
  void note_input() noexcept { heard_.store(true, std::memory_order_relaxed); }
  void limit_packets(std::size_t bytes, std::string what);
  void count_lost(std::size_t messages, std::string why);
  /// A connection has failed, perhaps with messages under way.
  void note_failure();
  /// Whether messages that left may be missing: see `LinkStatus::gap`.
  [[nodiscard]] bool has_gap();

  /// Whether a client should try to connect.
  [[nodiscard]] bool wants_peer();
  [[nodiscard]] std::vector<std::shared_ptr<Route>> routes(bool with_finishing = false);
  [[nodiscard]] bool has_peer();
  void add_to(LinkStats& stats);

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Routes = std::vector<std::shared_ptr<Route>>;
  struct Job;

  // sender_queueing.cpp
  Route* find(std::uint64_t id);
  void send_to_all(Lock& lock, Job& job);
  void send_to_nobody(Job& job);
  bool try_to_queue(Lock& lock, Route& route, Job& job);
  bool push(Route& route, Job& job);
  Error refuse_newest(Route& route, std::size_t size);
  bool is_quiet(Job& job);
  void wait_for_room(Lock& lock, Job& job);
  bool retry(Lock& lock, std::uint64_t id, Job& job, Clock::time_point& wake_at);
  Error queue_full(const Job& job, bool waited);

  // sender.cpp
  Routes::iterator first_from(std::uint64_t id);
  void write(Lock& lock, Route& route);
  void account(Route& route, std::size_t amount);
  void carry_on(Route& route);
  void schedule(Route& route);
  void write_scheduled();
  void retire(Route& route);
  void note_lost(std::size_t messages, std::string why);
  Result<void> take_losses();
  void wait_until(Lock& lock, Clock::time_point deadline);
  void notify() {
    if (waiters_ != 0) changed_.notify_all();
  }

  const Settings* settings_;
  transport::EventLoop* loop_;
  Driver* driver_;
  std::atomic<bool> heard_{false};

  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t waiters_ = 0;
  ChunkPool pool_;
  Routes routes_;  ///< By peer id.
  Route offline_;  ///< A client's queue while it has no peer.
  Routes scheduled_;
  Routes being_written_;  ///< For the loop alone.
  bool closing_ = false;
  bool closed_ = false;
  bool timed_out_ = false;
  Clock::time_point busy_at_;
  unsigned busy_streak_ = 0;
  std::size_t max_packet_ = ~std::size_t{0};
  std::string max_packet_reason_;
  LinkStats stats_;
  std::size_t lost_ = 0;
  std::string why_lost_;
  std::uint64_t sent_before_break_ = 0;  ///< How many had left when the last peer first went, if any had.
  bool failed_after_sending_ = false;
};

}  // namespace waybill::links
