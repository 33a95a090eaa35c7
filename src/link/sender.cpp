// From a peer's queue to its transport, and the life of a route.
#include "link/sender.hpp"

#include <algorithm>
#include <utility>

#include "text/text.hpp"
#include "transport/options.hpp"

namespace waybill::links {
namespace {

using transport::Role;
using transport::Writes;

std::string messages_text(std::size_t count) { return concat(count, count == 1 ? " message" : " messages"); }

}  // namespace

Sender::Sender(const Settings& settings, transport::EventLoop& loop, Driver& driver)
    : settings_(&settings), loop_(&loop), driver_(&driver), offline_(Peer(), Writes::on_loop, pool_) {
  offline_.framing_ = settings.framing;
}

Sender::Routes::iterator Sender::first_from(std::uint64_t id) {
  return std::partition_point(routes_.begin(), routes_.end(),
                              [id](const std::shared_ptr<Route>& route) { return route->peer_.id() < id; });
}

void Sender::write(Lock& lock, Route& route) {
  const std::shared_ptr<Route> kept = route.shared_from_this();
  std::shared_ptr<transport::Channel> channel = route.channel_;
  route.state_ = Route::State::writing;
  route.writer_ = std::this_thread::get_id();
  const transport::Batch batch = route.outbox_.offer();
  lock.unlock();
  const std::size_t amount = channel->write(batch);
  channel.reset();
  lock.lock();

  const std::optional<std::size_t> early = std::exchange(route.wrote_early_, std::nullopt);
  account(route, amount + early.value_or(0));
  const bool blocked = route.outbox_.offering() && !early;
  route.state_ = blocked ? Route::State::blocked : Route::State::idle;
  if (blocked && !route.stuck_since_) route.stuck_since_ = Clock::now();
  if (route.writes_ == Writes::direct) busy_at_ = Clock::now();
  route.channel_ ? carry_on(route) : retire(route);
}

void Sender::account(Route& route, std::size_t amount) {
  const Amount gone = route.outbox_.consume(amount, settings_->shape);
  stats_.messages_sent += gone.messages;
  stats_.bytes_sent += gone.bytes;
  if (amount != 0) route.stuck_since_.reset();
  notify();
}

void Sender::carry_on(Route& route) {
  if (route.state_ != Route::State::idle) return;
  if (!route.outbox_.empty()) {
    schedule(route);
  } else if (route.finishing_) {
    route.state_ = Route::State::finished;
    loop_->post([this, kept = route.shared_from_this()] {
      Lock lock(mutex_);
      const std::shared_ptr<transport::Channel> channel = kept->channel_;
      lock.unlock();
      if (channel) channel->finish();
    });
  }
}

void Sender::schedule(Route& route) {
  route.state_ = Route::State::scheduled;
  if (std::exchange(route.in_schedule_, true)) return;
  scheduled_.push_back(route.shared_from_this());
  if (scheduled_.size() == 1) loop_->post([this] { write_scheduled(); });
}

void Sender::write_scheduled() {
  Lock lock(mutex_);
  being_written_.swap(scheduled_);
  for (const std::shared_ptr<Route>& route : being_written_) {
    route->in_schedule_ = false;
    if (route->state_ == Route::State::scheduled) write(lock, *route);
  }
  lock.unlock();
  being_written_.clear();
}

void Sender::wrote(Route& route, std::size_t amount) {
  const Lock lock(mutex_);
  if (route.state_ == Route::State::writing) {
    route.wrote_early_ = route.wrote_early_.value_or(0) + amount;
  } else if (route.state_ == Route::State::blocked) {
    account(route, amount);
    route.state_ = Route::State::idle;
    carry_on(route);
  }
}

Result<void> Sender::attach(const std::shared_ptr<Route>& route, std::shared_ptr<transport::Channel> channel) {
  const Lock lock(mutex_);
  if (closed_ || (closing_ && offline_.outbox_.empty())) return Error(ErrorCode::closed, "the link is closed");
  if (routes_.size() >= settings_->max_peers) {
    return Error(ErrorCode::limit, concat("turned peer ", route->peer_.address(), " away (limit: max_peers, ",
                                          settings_->max_peers, ")"));
  }
  route->channel_ = std::move(channel);
  route->framing_ = settings_->framing;
  route->finishing_ = closing_;
  offline_.outbox_.hand_over(route->outbox_);
  routes_.insert(first_from(route->peer_.id()), route);
  return {};
}

void Sender::open(Route& route) {
  const Lock lock(mutex_);
  if (route.state_ != Route::State::unopened) return;
  route.state_ = Route::State::idle;
  carry_on(route);
}

void Sender::set_framing(Route& route, SharedFraming framing) {
  const Lock lock(mutex_);
  route.framing_ = std::move(framing);
}

void Sender::finish(Route& route) {
  const Lock lock(mutex_);
  route.finishing_ = true;
  carry_on(route);
  notify();
}

bool Sender::is_stalled(const Route& route) {
  const Lock lock(mutex_);
  return route.stuck_since_ && Clock::now() - *route.stuck_since_ >= settings_->send_timeout;
}

std::shared_ptr<transport::Channel> Sender::detach(Route& route) {
  Lock lock(mutex_);
  const auto is_writing = [&route] { return route.state_ == Route::State::writing; };
  ++waiters_;
  changed_.wait(lock, [&] { return !is_writing() || route.writer_ == std::this_thread::get_id(); });
  --waiters_;
  std::shared_ptr<transport::Channel> channel = std::exchange(route.channel_, nullptr);
  if (!channel) return nullptr;
  routes_.erase(first_from(route.peer_.id()));
  if (!is_writing()) retire(route);
  return channel;
}

// A client keeps for its next connection the messages of which no byte can have left.
void Sender::retire(Route& route) {
  route.state_ = Route::State::finished;
  if (routes_.empty() && sent_before_break_ == 0) sent_before_break_ = stats_.messages_sent;
  std::size_t lost = route.writes_ == Writes::on_loop ? route.outbox_.abandon_offer() : route.outbox_.take_back_offer();
  if (settings_->role == Role::client && settings_->queue_offline && !closed_) {
    Route& next = routes_.empty() ? offline_ : *routes_.back();
    route.outbox_.hand_over(next.outbox_);
    carry_on(next);
  }
  lost += route.outbox_.clear();
  if (lost != 0) {
    note_lost(lost, concat("peer ", route.peer_.address(), closed_ ? " was too slow (limit: linger)" : " has gone"));
  }
  notify();
}

void Sender::note_lost(std::size_t messages, std::string why) {
  stats_.dropped += messages;
  lost_ += messages;
  why_lost_ = std::move(why);
}

void Sender::count_lost(std::size_t messages, std::string why) {
  const Lock lock(mutex_);
  note_lost(messages, std::move(why));
}

void Sender::note_failure() {
  const Lock lock(mutex_);
  if (stats_.messages_sent != 0) failed_after_sending_ = true;
}

bool Sender::has_gap() {
  const Lock lock(mutex_);
  return failed_after_sending_ || (sent_before_break_ != 0 && stats_.messages_sent != sent_before_break_);
}

Result<void> Sender::take_losses() {
  if (lost_ == 0) return {};
  return Error(ErrorCode::connection, concat(messages_text(std::exchange(lost_, 0)), " did not leave: ", why_lost_));
}

void Sender::wait_until(Lock& lock, Clock::time_point deadline) {
  driver_->hurry();
  ++waiters_;
  changed_.wait_until(lock, deadline);
  --waiters_;
}

Result<void> Sender::flush(std::chrono::nanoseconds time) {
  const Clock::time_point deadline = Clock::now() + time;
  Lock lock(mutex_);
  const std::uint64_t serial = pool_.serial;
  const auto find_behind = [&]() -> const Route* {
    for (const std::shared_ptr<Route>& route : routes_) {
      if (route->outbox_.holds_any_until(serial)) return route.get();
    }
    return offline_.outbox_.holds_any_until(serial) ? &offline_ : nullptr;
  };
  while (const Route* const behind = find_behind()) {
    if (Clock::now() >= deadline) {
      const std::string cause =
          behind == &offline_ ? "the link is not connected" : concat("peer ", behind->peer_.address(), " is too slow");
      return Error(ErrorCode::timeout, concat(messages_text(behind->outbox_.held().messages), " did not leave within ",
                                              transport::time_text(time), ": ", cause));
    }
    wait_until(lock, deadline);
  }
  return take_losses();
}

void Sender::finish_all(std::chrono::nanoseconds time) {
  const Clock::time_point deadline = Clock::now() + time;
  Lock lock(mutex_);
  closing_ = true;
  for (const std::shared_ptr<Route>& route : routes_) {
    route->finishing_ = true;
    carry_on(*route);
  }
  notify();
  while (!(routes_.empty() && offline_.outbox_.empty()) && Clock::now() < deadline) wait_until(lock, deadline);
  closed_ = true;
  timed_out_ = !offline_.outbox_.empty() ||
               std::any_of(routes_.begin(), routes_.end(), [](const auto& route) { return !route->outbox_.empty(); });
  if (const std::size_t unsent = offline_.outbox_.clear()) note_lost(unsent, "the link was not connected");
}

Result<void> Sender::close() {
  const Lock lock(mutex_);
  scheduled_.clear();
  pool_.spare.clear();
  notify();
  const Result<void> losses = take_losses();
  return losses || !timed_out_ ? losses : Error(ErrorCode::timeout, losses.error().reason());
}

void Sender::limit_packets(std::size_t bytes, std::string what) {
  const Lock lock(mutex_);
  max_packet_ = bytes;
  max_packet_reason_ = std::move(what);
}

bool Sender::wants_peer() {
  const Lock lock(mutex_);
  return routes_.empty() && !(closing_ && offline_.outbox_.empty());
}

std::vector<std::shared_ptr<Route>> Sender::routes(bool with_finishing) {
  const Lock lock(mutex_);
  Routes routes = routes_;
  if (!with_finishing) std::erase_if(routes, [](const auto& route) { return route->finishing_; });
  return routes;
}

bool Sender::has_peer() {
  const Lock lock(mutex_);
  return std::any_of(routes_.begin(), routes_.end(), [](const auto& route) { return !route->finishing_; });
}

void Sender::add_to(LinkStats& stats) {
  const Lock lock(mutex_);
  stats.messages_sent += stats_.messages_sent;
  stats.bytes_sent += stats_.bytes_sent;
  stats.dropped += stats_.dropped;
  stats.bytes_queued += offline_.outbox_.held().bytes;
  for (const std::shared_ptr<Route>& route : routes_) stats.bytes_queued += route->outbox_.held().bytes;
}

}  // namespace waybill::links
