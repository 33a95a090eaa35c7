// From `send` to a peer's queue: whom a message is for, whether there is room, and whether to write it at once.
#include <algorithm>

#include "core/inlining.hpp"
#include "link/dispatcher.hpp"
#include "link/sender.hpp"
#include "text/text.hpp"
#include "transport/options.hpp"

namespace waybill::links {
namespace {

using transport::Role;
using transport::Writes;

/// A message that follows a write this closely is part of a burst.
constexpr std::chrono::microseconds quiet_after{20};
/// So many more messages of a burst are written at once: a control loop sends a few together, and wants none delayed.
constexpr unsigned short_burst = 2;
/// Stands for a client's peer, whoever that is by now.
constexpr std::uint64_t the_server = ~std::uint64_t{0};

}  // namespace

struct Sender::Job {
  const Outgoing* message;
  std::optional<bool> quiet{};
  std::optional<Error> error{};
  std::vector<std::uint64_t> full{};  ///< The peers that had no room.
};

WAYBILL_INLINE bool Sender::push(Route& route, Job& job) {
  Outgoing framed = *job.message;
  if (framed.nul) framed.nul = route.framing_->name() != "nul";
  const Result<std::size_t> size = route.outbox_.push(framed, *route.framing_);
  if (size && *size <= max_packet_ && (*size != 0 || settings_->shape == transport::Shape::packets)) return true;
  job.error = size ? refuse_newest(route, *size) : size.error();
  return false;
}

WAYBILL_COLD Error Sender::refuse_newest(Route& route, std::size_t size) {
  route.outbox_.pop_newest();
  if (size == 0) return {ErrorCode::frame, "a stream cannot carry an empty message without a frame: set frame="};
  return {ErrorCode::limit,
          concat("the message takes ", size, " bytes, and ", max_packet_, " is ", max_packet_reason_)};
}

WAYBILL_INLINE bool Sender::try_to_queue(Lock& lock, Route& route, Job& job) {
  Outbox& outbox = route.outbox_;
  const std::size_t size = job.message->body.size();
  const bool makes_room = settings_->overflow == Overflow::drop_oldest;
  if (!makes_room && !outbox.has_room(size, settings_->max_queue)) return false;
  if (!push(route, job)) return true;
  if (makes_room) stats_.dropped += outbox.trim(settings_->max_queue);

  if (route.state_ == Route::State::idle) {
    const bool at_once = route.writes_ == Writes::immediate || (route.writes_ == Writes::direct && is_quiet(job));
    at_once ? write(lock, route) : schedule(route);
  } else if (route.state_ == Route::State::scheduled && route.writes_ != Writes::on_loop && outbox.has_whole_chunk()) {
    write(lock, route);
  }
  return true;
}

Result<void> Sender::send(const Outgoing& message, const Peer* to) {
  Lock lock(mutex_);
  if (closing_) return Error(ErrorCode::closed, "the link is closed");
  Job job{&message};
  if (to == nullptr && settings_->role != Role::client) {
    send_to_all(lock, job);
  } else if (const std::uint64_t id = to != nullptr ? to->id() : the_server; Route* const route = find(id)) {
    if (!try_to_queue(lock, *route, job)) job.full.push_back(id);
  } else if (to == nullptr) {
    send_to_nobody(job);
  } else {
    ++stats_.dropped;
    return Error(ErrorCode::connection, concat("peer ", to->address(), " is not connected"));
  }
  if (!job.full.empty()) wait_for_room(lock, job);
  return job.error ? Result<void>(*job.error) : Result<void>();
}

Route* Sender::find(std::uint64_t id) {
  if (id == the_server) {
    if (!routes_.empty()) return routes_.back().get();
    return settings_->queue_offline ? &offline_ : nullptr;
  }
  const auto found = first_from(id);
  return found != routes_.end() && (*found)->peer_.id() == id && !(*found)->finishing_ ? found->get() : nullptr;
}

// A write lets go of the lock, so the place in the list is kept as an id.
void Sender::send_to_all(Lock& lock, Job& job) {
  bool anyone = false;
  for (auto next = routes_.begin(); next != routes_.end();) {
    Route& route = **next;
    const std::uint64_t id = route.peer_.id();
    if (!route.finishing_) {
      anyone = true;
      if (!try_to_queue(lock, route, job)) job.full.push_back(id);
    }
    next = first_from(id + 1);
  }
  if (!anyone) send_to_nobody(job);
}

// A message that cannot be framed is refused whether or not anyone is there.
void Sender::send_to_nobody(Job& job) {
  push(offline_, job);
  stats_.dropped += offline_.outbox_.clear();
}

// Decided once for each message, so that a broadcast's own writes do not make the line look quiet or busy.
bool Sender::is_quiet(Job& job) {
  if (!job.quiet) {
    const Clock::time_point now = Clock::now();
    const bool heard = heard_.load(std::memory_order_relaxed);
    if (heard) heard_.store(false, std::memory_order_relaxed);
    busy_streak_ = heard || now - busy_at_ > quiet_after ? 0 : std::min(busy_streak_, short_burst) + 1;
    busy_at_ = now;
    job.quiet = busy_streak_ <= short_burst;
  }
  return *job.quiet;
}

void Sender::wait_for_room(Lock& lock, Job& job) {
  const bool may_wait = settings_->overflow == Overflow::wait && !Dispatcher::in_handler();
  // A stalled peer is only seen to be stuck once it is offered something, which may be just after this.
  const Clock::time_point deadline = Clock::now() + settings_->send_timeout + (settings_->send_timeout / 50);
  while (!closing_) {
    const bool last_try = !may_wait || Clock::now() >= deadline;
    const std::size_t before = job.full.size();
    Clock::time_point wake_at = deadline;
    std::erase_if(job.full, [&](std::uint64_t id) { return retry(lock, id, job, wake_at); });
    if (job.full.empty()) return;
    if (last_try) {
      job.error = queue_full(job, may_wait);
      return;
    }
    // A success may have let go of the lock, and so have missed a notification.
    if (job.full.size() == before) wait_until(lock, wake_at);
  }
  job.error = Error(ErrorCode::closed, "the link was closed while the message waited for room");
}

/// True when nothing more is to be done for this peer.
bool Sender::retry(Lock& lock, std::uint64_t id, Job& job, Clock::time_point& wake_at) {
  Route* const route = find(id);
  if (route != nullptr) {
    if (try_to_queue(lock, *route, job)) return true;
    if (settings_->role != Role::listener || !route->stuck_since_) return false;
    const Clock::time_point stalled_at = *route->stuck_since_ + settings_->send_timeout;
    wake_at = std::min(wake_at, stalled_at);
    if (Clock::now() < stalled_at) return false;
    const std::shared_ptr<Route> kept = route->shared_from_this();
    lock.unlock();
    kept->drop(
        Error(ErrorCode::queue_full, concat("it took nothing for ", transport::time_text(settings_->send_timeout),
                                            " (limit: send_timeout) while its queue was full (limit: max_queue, ",
                                            size_text(settings_->max_queue), ")")));
    lock.lock();
  }
  ++stats_.dropped;
  return true;
}

Error Sender::queue_full(const Job& job, bool waited) {
  const Route* const route = find(job.full.front());
  std::string reason = route == nullptr || route == &offline_ ? "the link is not connected, and its queue"
                                                              : concat("the queue of peer ", route->peer_.address());
  if (job.full.size() > 1) reason += concat(", like those of ", job.full.size() - 1, " more,");
  reason += waited ? concat(" stayed full for ", transport::time_text(settings_->send_timeout)) : " is full";
  reason += concat(" (limit: max_queue, ", size_text(settings_->max_queue), ")");
  return {ErrorCode::queue_full, reason};
}

}  // namespace waybill::links
