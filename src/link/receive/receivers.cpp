#include "link/receive/receivers.hpp"

#include <algorithm>
#include <utility>

#include "link/peer_line.hpp"
#include "link/receive/reporter.hpp"
#include "link/receive/turns.hpp"

namespace waybill::links {

Lease Lease::of(const Message& message) {
  const bool holds = message.line->can_half_close();
  if (holds) message.line->hold();
  return {holds ? message.line : nullptr, message.extras != nullptr ? message.extras->receipt : nullptr};
}

void Lease::end(const Reporter& reporter, Outcome outcome) const {
  reporter.settle(receipt.get(), outcome);
  if (line) line->release();
}

void Receivers::enter(const std::shared_ptr<Receiver>& receiver) {
  const detail::TypedHandler& function = receiver->handler.function;
  if (std::ranges::none_of(asked_for_, [&](const ClassHandler& one) { return *one.function.type == *function.type; })) {
    asked_for_.emplace_back().function.type = function.type;
  }
  waiting_.push_back(receiver);
  monitor_->news = true;
}

bool Receivers::leave(Lock& lock, Receiver& receiver) {
  using State = Receiver::State;
  monitor_->changed.wait(lock, [&receiver] {
    State state = State::waiting;
    return receiver.state.compare_exchange_strong(state, State::gone) || state == State::served;
  });
  std::erase_if(waiting_, [&receiver](const auto& other) { return other.get() == &receiver; });
  if (!receiver.is_served()) {
    monitor_->news = true;
    return false;
  }
  if (receiver.lease.line || receiver.lease.receipt) {
    leases_.push_back({Turns::this_thread(), std::move(receiver.lease)});
    has_leases_ = true;
  }
  return true;
}

bool Receivers::begin_serving(Receiver& receiver) noexcept {
  Receiver::State state = Receiver::State::waiting;
  return receiver.state.compare_exchange_strong(state, Receiver::State::being_served);
}

void Receivers::end_serving(Receiver& receiver, const Message* message) {
  if (message != nullptr) receiver.lease = Lease::of(*message);
  const Lock lock(monitor_->mutex);
  receiver.state = message != nullptr ? Receiver::State::served : Receiver::State::waiting;
  monitor_->changed.notify_all();
}

void Receivers::note_unclaimed_seen(const ReceiverList& receivers) {
  const Lock lock(monitor_->mutex);
  for (const std::shared_ptr<Receiver>& receiver : receivers) receiver->has_seen_unclaimed = true;
  monitor_->changed.notify_all();
}

void Receivers::end_leases(const Reporter& reporter, TurnState::Thread thread) {
  while (has_leases_.load(std::memory_order_relaxed)) {
    Lock lock(monitor_->mutex);
    const auto found =
        std::ranges::find_if(leases_, [=](const Held& held) { return thread == 0 || held.thread == thread; });
    if (found == leases_.end()) return;
    const Lease lease = std::move(found->lease);
    leases_.erase(found);
    has_leases_ = !leases_.empty();
    lock.unlock();
    lease.end(reporter, Outcome::handled);
  }
}

}  // namespace waybill::links
