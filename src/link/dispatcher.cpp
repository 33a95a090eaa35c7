// Taking events from the inbox, and giving each to its handler.
#include "link/dispatcher.hpp"

#include <algorithm>
#include <cstdio>
#include <exception>
#include <utility>

#if defined(__GLIBCXX__)
#include <cxxabi.h>
#endif

#include "core/inlining.hpp"
#include "text/text.hpp"

namespace waybill::links {
namespace {

using detail::HandlerSlot;
using transport::Outcome;

thread_local std::size_t handlers_on_this_thread = 0;  // NOLINT(*-non-const-global-variables): one for each thread

class Counted {
 public:
  explicit Counted(std::size_t& count) noexcept : count_(&count) { ++count; }
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() { --*count_; }

 private:
  std::size_t* count_;
};

/// Runs the user's code, and gives what it threw.
template <class Function>
WAYBILL_INLINE std::optional<Error> thrown_by(Function&& function) {
  const Counted counted(handlers_on_this_thread);
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    std::forward<Function>(function)();
#if defined(__GLIBCXX__)
  } catch (const abi::__forced_unwind&) {
    throw;
#endif
  } catch (const std::exception& exception) {
    return Error(concat("a handler threw an exception: ", exception.what()));
  } catch (...) {
    return Error("a handler threw an exception");
  }
#else
  std::forward<Function>(function)();
#endif
  return std::nullopt;
}

void print(const Error& error) { (void)std::fprintf(stderr, "waybill: %s\n", error.message().c_str()); }

}  // namespace

/// Keeps the current mail for one handler, even if that handler comes back for more.
class Dispatcher::Loan {
 public:
  explicit Loan(Dispatcher& dispatcher) noexcept
      : dispatcher_(&dispatcher),
        lent_before_(dispatcher.lent_.size()),
        was_lent_(std::exchange(dispatcher.mail_is_lent_, true)) {
    ++dispatcher.open_handlers_;
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() {
    --dispatcher_->open_handlers_;
    if (was_lent_) return;
    dispatcher_->mail_is_lent_ = false;
    if (dispatcher_->lent_.size() > lent_before_) dispatcher_->lent_.pop_back();
  }

 private:
  Dispatcher* dispatcher_;
  std::size_t lent_before_;
  bool was_lent_;
};

Dispatcher::Dispatcher(const Settings& settings, Inbox& inbox, Driver& driver, transport::EventLoop& loop,
                       std::function<std::string()> address)
    : inbox_(&inbox),
      driver_(&driver),
      loop_(&loop),
      address_(std::move(address)),
      frame_(settings.framing->name()),
      sorter_(settings),
      router_(std::make_shared<const Router>()) {
  newest_router_ = router_.get();
}

bool Dispatcher::in_handler() noexcept { return handlers_on_this_thread != 0; }

bool Dispatcher::is_nested_too_deeply() noexcept { return handlers_on_this_thread >= most_nested; }

void Dispatcher::change_handlers(const std::function<void(Router&)>& change) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Router> replaced = router_;
  auto router = std::make_shared<Router>(*router_);
  change(*router);
  router_ = router;
  newest_router_ = router.get();
  wants_announcing_ = router->has(HandlerSlot::ready);
  if (router->takes_messages()) wants_messages_ = true;
  const bool has_leftovers = depth_ == 0 && has_event();
  lock.unlock();
  if (has_leftovers || inbox_->has_mail()) announce();
}

void Dispatcher::announce() {
  if (!wants_announcing_ || closing_ || announced_.exchange(true)) return;
  loop_->post([this] {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<const Router> router = router_;
    lock.unlock();
    if (closing_) return;
    if (const auto thrown = thrown_by([&] { router->call(HandlerSlot::ready, nullptr); })) print(*thrown);
  });
}

void Dispatcher::put_mail_away() {
  if (std::exchange(mail_is_lent_, false)) lent_.push_back(std::exchange(mail_, {}));
  mail_.clear();
  next_event_ = 0;
  offset_ = 0;
  newest_for_router_ = 0;
}

bool Dispatcher::take_mail() {
  if (!inbox_->has_mail()) return false;
  if (!mail_.events.empty()) put_mail_away();
  inbox_->take(mail_);
  return has_event();
}

/// False if there will be no event: the time is up, the input is over, or `interrupted` holds.
bool Dispatcher::await_mail(Clock::time_point deadline, const std::function<bool()>& interrupted) {
  if (take_mail()) return true;
  if (ended_) return false;
  put_mail_away();  // Now, while no message waits for it.
  driver_->drive_until([this, &interrupted] { return inbox_->has_mail() || interrupted(); }, deadline);
  return !interrupted() && take_mail();
}

WAYBILL_INLINE void Dispatcher::handle_message(const Router& router, Event& event, std::string_view message) {
  const Delivery delivery(event.peer, event.time, message, event.frame.empty() ? frame_ : event.frame);
  std::optional<Error> refusal;
  const std::optional<Error> thrown = thrown_by([&]() WAYBILL_INLINE_LAMBDA {
    if (const Result<void> delivered = sorter_.deliver(router, delivery); !delivered) refusal = delivered.error();
  });
  if (sorter_.has_served_a_receiver()) {
    const std::lock_guard lock(mutex_);
    changed_.notify_all();
  }
  if (thrown) report_on(router, event, *thrown, Outcome::failed);
  if (refusal) report_on(router, event, *refusal, Outcome::refused);
}

/// Deals with the next event or message, and gives 1 unless there was nothing to tell a handler.
std::size_t Dispatcher::step(Turn& turn) {
  const Router& router = turn.router();
  const Loan loan(*this);
  Event& event = mail_.events[next_event_];
  if (event.kind != Event::Kind::messages) {
    ++next_event_;
    handle_notice(router, event);
    return event.kind == Event::Kind::end ? 0 : 1;
  }
  const bool has_message = offset_ < event.end;
  const std::string_view message = has_message ? mail_.read_message(offset_) : std::string_view();
  const bool is_last = offset_ == event.end;
  if (is_last) ++next_event_;
  const bool is_passed_over = has_message && router.wants_latest() && is_superseded(router, event, message);
  if (is_passed_over) {
    inbox_->count_dropped(1);
  } else if (has_message) {
    handle_message(router, event, message);
  }
  if (is_last && event.acknowledge && !shut_ && acknowledges_) event.acknowledge(event.outcome);
  return has_message && !is_passed_over ? 1 : 0;
}

bool Dispatcher::is_superseded(const Router& router, const Event& event, std::string_view message) {
  const Type* const type = sorter_.class_if_latest_only(router, message);
  if (type == nullptr || sorter_.is_awaited(router, message)) return false;
  if (std::exchange(newest_for_router_, router.edition()) != router.edition()) find_newest(router);
  const auto newest = newest_.find({event.peer.id(), type});
  return newest != newest_.end() && newest->second > offset_;
}

void Dispatcher::find_newest(const Router& router) {
  newest_.clear();
  std::size_t offset = offset_;
  for (const Event& event : std::span(mail_.events).subspan(next_event_)) {
    while (offset < event.end) {
      const Type* const type = sorter_.class_if_latest_only(router, mail_.read_message(offset));
      if (type != nullptr) newest_[{event.peer.id(), type}] = offset;
    }
  }
}

WAYBILL_COLD void Dispatcher::report_on(const Router& router, Event& event, const Error& error, Outcome outcome) {
  event.outcome = std::max(event.outcome, outcome);
  inbox_->count_error();
  report(router, error.in(concat(address_(), " (peer ", event.peer.address(), ")")));
}

void Dispatcher::handle_notice(const Router& router, Event& event) {
  if (event.error) return report(router, *event.error);
  if (event.kind == Event::Kind::end) {
    ended_ = true;
    return;
  }
  if (event.acknowledge) event.acknowledge(Outcome::handled);
  const HandlerSlot slot = event.kind == Event::Kind::connect ? HandlerSlot::connect : HandlerSlot::disconnect;
  if (const std::optional<Error> thrown = thrown_by([&] { router.call(slot, &event.peer); })) {
    inbox_->count_error();
    report(router, *thrown);
  }
}

void Dispatcher::report(const Router& router, const Error& error) {
  Error placed = error.place().source.empty() ? error.in(address_()) : error;
  if (shut_ || !router.has(HandlerSlot::error)) return print(placed);
  if (const std::optional<Error> thrown = thrown_by([&] { router.call(HandlerSlot::error, &placed); })) {
    print(placed);
    print(*thrown);
  }
}

void Dispatcher::drop_mail() {
  std::size_t unread = 0;
  for (; offset_ < mail_.bytes.size(); ++unread) mail_.read_message(offset_);
  next_event_ = mail_.events.size();
  inbox_->count_dropped(unread);
}

}  // namespace waybill::links
