#include "transport/nats/ledger.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "text/text.hpp"

namespace waybill::transport::nats {
namespace {

using namespace std::chrono_literals;

/// Which delivery of its message this is, from 1. A reply subject is `$JS.ACK.STREAM.CONSUMER.DELIVERY` and four more
/// numbers, or in its longer form has a domain and an account before the stream.
int delivery_number(std::string_view reply) {
  const int words_before = std::ranges::count(reply, '.') > 8 ? 6 : 4;
  for (int word = 0; word < words_before; ++word) reply.remove_prefix(reply.find('.') + 1);
  std::uint64_t number = 1;
  std::from_chars(reply.data(), reply.data() + reply.size(), number);
  return static_cast<int>(std::clamp<std::uint64_t>(number, 1, 1000));
}

}  // namespace

void Ledger::add(const std::string& reply) {
  const std::scoped_lock lock(mutex_);
  entries_.emplace(reply, Entry{++added_, Clock::now()});
}

void Ledger::answer(const std::string& reply, Outcome outcome) {
  std::unique_lock lock(mutex_);
  const auto entry = entries_.find(reply);
  if (entry == entries_.end()) return;
  const Clock::time_point began = std::max(entry->second.arrived, last_answer_);
  last_answer_ = Clock::now();
  const std::string verdict = verdict_on(reply, outcome, last_answer_ - began);
  entries_.erase(entry);
  // Under the lock, since a "+WPI" that slipped in after a "-NAK" would undo its delay.
  client_->publish(reply, verdict);
  lock.unlock();
  answered_.notify_all();
}

std::string Ledger::verdict_on(const std::string& reply, Outcome outcome, Clock::duration work) {
  if (outcome == Outcome::handled) return "+ACK";
  const int delivery = delivery_number(reply);
  const Clock::duration wasted = delivery > 1 ? work : Clock::duration::zero();
  if (outcome == Outcome::failed) return postpone(std::min(1s * (1 << std::min(delivery - 1, 6)), 60s), wasted);
  // Another member may know the class, and which one gets a message is a matter of luck, so this delay grows slowly.
  if (outcome == Outcome::unhandled && in_group_)
    return postpone(std::min<Clock::duration>(100ms * delivery, 60s), wasted);
  return "+TERM";
}

// The server delivers what was given back before anything new. Failures that together take longer than their backoff
// would thus starve the rest, so each one that fails again also puts off the next by twice the time that it took.
std::string Ledger::postpone(Clock::duration backoff, Clock::duration wasted) {
  postponed_ = true;
  next_retry_ = std::max(next_retry_, last_answer_ - wasted) + (2 * wasted);
  const std::chrono::nanoseconds delay = std::max(backoff, next_retry_ - last_answer_);
  return concat(R"(-NAK {"delay":)", delay.count(), "}");
}

void Ledger::answer_all(std::string_view words) {
  const std::scoped_lock lock(mutex_);
  // The server gives them out again in the order that they come back.
  std::map<std::uint64_t, const std::string*> in_order;
  for (const auto& [reply, entry] : entries_) in_order.emplace(entry.place, &reply);
  for (const auto& [place, reply] : in_order) client_->publish(*reply, words);
}

bool Ledger::empty() {
  const std::scoped_lock lock(mutex_);
  return entries_.empty();
}

std::size_t Ledger::await_at_most(std::size_t most) {
  std::unique_lock lock(mutex_);
  answered_.wait_for(lock, glance, [&] { return entries_.size() <= most; });
  return entries_.size();
}

bool Ledger::take_postponed() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(postponed_, false);
}

}  // namespace waybill::transport::nats
