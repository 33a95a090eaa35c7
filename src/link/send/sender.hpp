// A link's peers and what is queued for each. When the line is quiet, `send` writes from the caller's thread. When it
// is busy, messages gather while the loop is on its way to write them, so batches grow with the load and no timer is
// involved. One mutex guards it all, and is never held during a call to a transport.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <waybill/link/status.hpp>

#include "link/driver.hpp"
#include "link/monitor.hpp"
#include "link/send/peer_queue.hpp"
#include "link/send/subscriptions.hpp"
#include "link/settings.hpp"

namespace waybill::links {

class Sender {
 public:
  /// `report` makes an error event, and is called with no lock held.
  Sender(const Settings& settings, Monitor& monitor, transport::EventLoop& loop, Driver& driver,
         std::function<void(const Error&)> report);

  /// To one peer, or to all that take it if `to` is null. Inside a handler it never waits.
  Result<void> send(const Outgoing& message, const Peer* to);
  /// Whether any peer has subscribed, so that messages need their topics.
  [[nodiscard]] bool has_subscribers() const noexcept { return subscribers_.load(std::memory_order_relaxed) != 0; }
  /// Whether `has_audience` might be false.
  [[nodiscard]] bool may_lack_audience() const noexcept {
    return has_subscribers() || !keeps_messages_.load(std::memory_order_relaxed);
  }
  /// False if a message to all need not be written, since it would go nowhere. It is then counted as if it were sent.
  bool has_audience(const Topic& topic);
  /// Drops the messages whose time has run out. `peer` is 0 for a client's, whoever that is.
  void withdraw_expired(std::uint64_t peer);

  Result<void> flush(std::chrono::nanoseconds time);
  /// Waits until each peer has had the rest and gone: for this time, or else until none has taken anything for
  /// `linger`.
  void finish_all(std::optional<std::chrono::nanoseconds> time);
  /// Closes the link. Fails if anything was lost since the last flush. No peer may be left.
  Result<void> close();

  // The life of a peer.

  ChunkPool& pool() noexcept { return pool_; }
  /// Fails with `closed` or `limit`.
  Result<void> attach(const std::shared_ptr<PeerQueue>& queue, std::shared_ptr<transport::Channel> channel);
  void open(PeerQueue& queue);
  void set_framing(PeerQueue& queue, SharedFraming framing);
  /// Adds to the classes that the peer takes, unless that makes more than `most`. `confirmation` follows the first.
  bool subscribe(PeerQueue& queue, ClassNames names, std::size_t most, const Outgoing& confirmation);
  /// Follows that, with no lock held.
  void write_waiting(PeerQueue& queue);
  void wrote(PeerQueue& queue, std::size_t amount);
  /// The channel is finished once its queue is empty.
  void finish(PeerQueue& queue);
  [[nodiscard]] bool is_stalled(const PeerQueue& queue);
  /// Waits for a write on another thread. Gives the channel, or null if this was done before.
  std::shared_ptr<transport::Channel> detach(PeerQueue& queue);

  /// Input suggests that the next message is an answer, which should not wait for company.
  void note_input() noexcept { heard_.store(true, std::memory_order_relaxed); }
  void limit_packets(std::size_t bytes, std::string what);
  void count_lost(std::size_t messages, std::string why);
  void note_doubt(transport::Doubt doubt);

  /// Whether a client should try to connect.
  [[nodiscard]] bool wants_peer();
  [[nodiscard]] PeerQueues peers(bool with_finishing = false);
  [[nodiscard]] bool has_peer();
  /// The peer that holds the most memory, and how much, if that is more than its share of `max_memory`.
  [[nodiscard]] std::pair<std::shared_ptr<PeerQueue>, std::size_t> largest_holder();
  void add_to(LinkStats& stats);
  void add_to(LinkStatus& status);

 private:
  using Frames = std::vector<std::shared_ptr<SharedFrame>>;
  struct Job;

  /// What `retain` keeps.
  struct Retained {
    std::shared_ptr<const Outgoing> message;  ///< It owns what it views.
    Frames frames{};
  };

  // From `send` to the queues.
  PeerQueue* find(std::uint64_t id);
  void send_to_all(Lock& lock, Job& job);
  void send_to_server(Lock& lock, Job& job);
  void send_to_nobody(Job& job);
  void retain(const Outgoing& message, Job& job);
  void push_retained(PeerQueue& queue, Retained& retained);
  [[nodiscard]] bool takes(const PeerQueue& queue, const Outgoing& message) const;
  [[nodiscard]] bool has_room(const PeerQueue& queue, const Job& job) const noexcept;
  bool try_to_queue(Lock& lock, PeerQueue& queue, Job& job);
  bool push(PeerQueue& queue, Job& job);
  bool push_shared(PeerQueue& queue, Job& job);
  [[nodiscard]] std::optional<Error> refusal_of_size(std::size_t size) const;
  bool is_quiet(Job& job);
  void wait_for_room(Lock& lock, Job& job);
  bool retry(Lock& lock, std::uint64_t id, Job& job, Clock::time_point& wake_at);
  std::uint64_t progress_of(const Job& job);
  void blame(Lock& lock, const Job& job, Clock::duration waited);
  Error queue_full(const Job& job, bool waited);
  [[nodiscard]] std::string limit_of(const PeerQueue& queue, const Job& job) const;

  // From the queues to the transport.
  PeerQueues::iterator first_from(std::uint64_t id);
  void write(Lock& lock, PeerQueue& queue);
  void account(PeerQueue& queue, std::size_t amount);
  void carry_on(PeerQueue& queue);
  void carry_on_here(Lock& lock, PeerQueue& queue);
  void schedule(PeerQueue& queue);
  void write_scheduled();
  void watch_later();
  void watch();
  void retire(PeerQueue& queue);
  void note_peers_changed();
  void note_lost(std::size_t messages, std::string why);
  Result<void> take_losses();
  void wait_until(Lock& lock, Clock::time_point deadline);
  void notify() {
    if (waiters_ != 0) changed_.notify_all();
  }

  const Settings* settings_;
  Monitor* monitor_;
  transport::EventLoop* loop_;
  Driver* driver_;
  std::function<void(const Error&)> report_;
  std::atomic<bool> heard_{false};
  std::atomic<std::size_t> subscribers_{0};
  std::atomic<bool> keeps_messages_{false};  ///< There is a peer, or a queue for the next one.

  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t waiters_ = 0;
  ChunkPool pool_;
  PeerQueues peers_;  ///< By id.
  Audiences audiences_;
  std::vector<Retained> retained_;
  PeerQueue offline_;  ///< A client's queue while it has no peer.
  PeerQueues scheduled_;
  PeerQueues being_written_;  ///< For the loop alone.
  bool is_watching_ = false;
  std::uint64_t progress_ = 0;  ///< Grows whenever any peer takes something.
  Clock::time_point busy_at_;
  unsigned busy_streak_ = 0;
  std::size_t max_packet_ = ~std::size_t{0};
  std::string max_packet_reason_;

  // What is told afterwards.
  LinkStats stats_;
  std::size_t lost_ = 0;
  std::string why_lost_;
  /// Set once `finish_all` waits no longer: the limit that it kept to.
  std::optional<std::string_view> gave_up_by_;
  bool timed_out_ = false;
  std::uint64_t sent_before_break_ = 0;  ///< How many had left when the last peer first went, if any had.
  bool failed_after_sending_ = false;
  bool unconfirmed_ = false;
};

}  // namespace waybill::links
