// Which thread runs the handlers, and for how long.
#include <utility>

#include "link/dispatcher.hpp"
#include "link/handler_wait.hpp"

namespace waybill::links {

Dispatcher::Turn::Turn(Dispatcher& dispatcher, bool attends, Clock::time_point deadline,
                       const std::function<bool()>& give_up)
    : dispatcher_(&dispatcher), attends_(attends) {
  std::unique_lock lock(dispatcher.mutex_);
  const auto is_free = [&] { return dispatcher.depth_ == 0 || dispatcher.owner_ == std::this_thread::get_id(); };
  const auto is_decided = [&] { return is_free() || dispatcher.closing_ || give_up(); };
  if (deadline == Clock::time_point::max()) {
    dispatcher.changed_.wait(lock, is_decided);
  } else if (!is_decided()) {
    dispatcher.changed_.wait_until(lock, deadline, is_decided);
  }
  if (!is_free() || dispatcher.closing_) return;
  dispatcher.owner_ = std::this_thread::get_id();
  ++dispatcher.depth_;
  router_ = dispatcher.router_;
  lock.unlock();
  was_attended_ = dispatcher.driver_->attended();
  if (attends_) dispatcher.driver_->set_attended(true);
}

Dispatcher::Turn::~Turn() {
  if (!router_) return;
  Dispatcher& dispatcher = *dispatcher_;
  if (attends_) dispatcher.driver_->set_attended(was_attended_);
  if (dispatcher.wants_announcing_) {
    dispatcher.announced_ = false;
    if (dispatcher.has_event() || dispatcher.inbox_->has_mail()) dispatcher.announce();
  }
  const std::lock_guard lock(dispatcher.mutex_);
  if (--dispatcher.depth_ != 0) return;
  dispatcher.owner_ = {};
  if (dispatcher.closing_) HandlerWait::end_all_for(dispatcher);
  dispatcher.left_at_ = Clock::now();
  dispatcher.changed_.notify_all();
}

void Dispatcher::Turn::take_newest_router() {
  const std::shared_ptr<const Router> replaced = router_;  // Handlers are destroyed outside the lock.
  const std::lock_guard lock(dispatcher_->mutex_);
  router_ = dispatcher_->router_;
}

bool Dispatcher::is_lively() {
  const std::lock_guard lock(mutex_);
  return depth_ != 0 || Clock::now() - left_at_ < std::chrono::milliseconds(200);
}

std::size_t Dispatcher::poll(std::size_t most) {
  Turn turn(*this, false, Clock::time_point::min(), [] { return true; });
  if (!turn) return 0;
  // Only what waits now, or a flood would never let this return.
  bool may_take = true;
  std::size_t count = 0;
  while (count < most && !closing_ && !stopped_here_) {
    if (!has_event() && !(std::exchange(may_take, false) && take_mail())) break;
    count += step(turn);
  }
  if (open_handlers_ == 0) stopped_here_ = false;
  return count;
}

std::size_t Dispatcher::run(Clock::time_point deadline) {
  const std::function<bool()> interrupted = [this] { return stop_ || closing_; };
  Turn turn(*this, true, deadline, interrupted);
  if (!turn) return 0;
  std::size_t count = 0;
  const bool is_timed = deadline != Clock::time_point::max();
  while (!stop_ && !closing_ && !stopped_here_ && await_event(deadline, interrupted)) {
    count += step(turn);
    if (is_timed && Clock::now() >= deadline) break;
  }
  if (open_handlers_ == 0) {
    stopped_here_ = false;
    if (interrupted()) stop_ = false;
  }
  return count;
}

bool Dispatcher::receive(Taker taker, std::chrono::nanoseconds time) {
  const Clock::time_point deadline = Clock::now() + time;
  Sorter::Receiver receiver(sorter_, std::move(taker));
  wants_messages_ = true;
  const std::function<bool()> is_over = [&] { return receiver.is_served() || closing_; };
  if (Turn turn(*this, true, deadline, is_over); turn) {
    while (!is_over() && await_event(deadline, is_over)) {
      step(turn);
      // With no time to wait, it still looks through what has come.
      if (time.count() == 0 ? !has_event() : Clock::now() >= deadline) break;
    }
    if (open_handlers_ == 0) stopped_here_ = false;
  }
  return receiver.leave();
}

void Dispatcher::start(std::shared_ptr<void> owner) {
  const std::lock_guard lock(mutex_);
  if (closing_ || thread_.joinable()) return;
  if (depth_ == 0) stop_ = false;
  thread_ = std::thread([this, owner = std::move(owner)] { run(Clock::time_point::max()); });
}

void Dispatcher::stop() {
  std::unique_lock lock(mutex_);
  if (owner_ == std::this_thread::get_id()) {
    stopped_here_ = true;
    if (thread_.get_id() == owner_) thread_.detach();
    return;
  }
  const bool was_started = thread_.joinable();
  stop_ = true;
  const HandlerWait wait(*this, thread_.get_id());
  end_thread(lock, !wait.is_circular());
  if (was_started && depth_ == 0) stop_ = false;
}

void Dispatcher::close() {
  std::unique_lock lock(mutex_);
  closing_ = true;
  const HandlerWait wait(*this, owner_);
  end_thread(lock, !wait.is_circular());
  // An owner that waits for this thread stands still, so its mail is as safe to touch as if this were its handler.
  if (!wait.is_circular()) changed_.wait(lock, [this] { return depth_ == 0; });
  if (std::exchange(shut_, true)) return;
  drop_mail();
}

void Dispatcher::end_thread(std::unique_lock<std::mutex>& lock, bool may_wait) {
  std::thread thread = std::move(thread_);
  changed_.notify_all();
  lock.unlock();
  driver_->wake();
  const bool joins = may_wait && thread.get_id() != std::this_thread::get_id();
  if (thread.joinable()) joins ? thread.join() : thread.detach();
  lock.lock();
}

}  // namespace waybill::links
