// Runs a link's handlers, on one thread at a time. That thread may come in again from a handler, as `receive` does.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "link/driver.hpp"
#include "link/inbox.hpp"
#include "link/sorter.hpp"

namespace waybill::links {

class Dispatcher {
 public:
  /// `address` gives the link's name for errors.
  Dispatcher(const Settings& settings, Inbox& inbox, Driver& driver, transport::EventLoop& loop,
             std::function<std::string()> address);

  /// Whether this thread is inside a handler of any link.
  static bool in_handler() noexcept;
  /// A handler that waits in `receive` is entered again for each further message, so a peer could fill the stack.
  static constexpr std::size_t most_nested = 64;
  static bool is_nested_too_deeply() noexcept;

  /// From any thread. The next event sees the change.
  void change_handlers(const std::function<void(Router&)>& change);

  std::size_t poll(std::size_t most);
  std::size_t run(Clock::time_point deadline);
  /// Whether `taker` got a message in time. It may get it from another thread that is running the handlers.
  bool receive(Taker taker, std::chrono::nanoseconds time);
  /// The thread holds `owner` while it runs.
  void start(std::shared_ptr<void> owner);
  void stop();
  /// No handler starts after this, and it waits for one that is running on another thread, unless that one is
  /// waiting for this thread.
  void close();
  /// No handler starts after this. It does not wait.
  void begin_closing() noexcept { closing_ = true; }
  /// The transport hears no more of what becomes of its messages.
  void stop_acknowledging() noexcept { acknowledges_ = false; }

  /// Calls `on_ready`, unless that is outstanding.
  void announce();
  [[nodiscard]] bool is_closing() const noexcept { return closing_.load(); }
  [[nodiscard]] bool has_ended() const noexcept { return ended_.load(); }
  [[nodiscard]] bool wants_messages() const noexcept { return wants_messages_.load(); }
  /// Whether handlers are being run now, or were a moment ago.
  [[nodiscard]] bool is_lively();

 private:
  class Turn;
  class Loan;

  [[nodiscard]] bool has_event() const noexcept { return next_event_ < mail_.events.size(); }
  void put_mail_away();
  bool take_mail();
  bool await_event(Clock::time_point deadline, const std::function<bool()>& interrupted) {
    return has_event() || await_mail(deadline, interrupted);
  }
  bool await_mail(Clock::time_point deadline, const std::function<bool()>& interrupted);
  std::size_t step(Turn& turn);
  bool is_superseded(const Router& router, const Event& event, std::string_view message);
  void find_newest(const Router& router);
  void handle_message(const Router& router, Event& event, std::string_view message);
  void report_on(const Router& router, Event& event, const Error& error, transport::Outcome outcome);
  void handle_notice(const Router& router, Event& event);
  void report(const Router& router, const Error& error);
  void end_thread(std::unique_lock<std::mutex>& lock, bool may_wait);
  void drop_mail();

  Inbox* inbox_;
  Driver* driver_;
  transport::EventLoop* loop_;
  std::function<std::string()> address_;
  std::string frame_;
  Sorter sorter_;

  std::atomic<bool> stop_{false};
  std::atomic<bool> closing_{false};
  std::atomic<bool> ended_{false};
  std::atomic<bool> acknowledges_{true};
  std::atomic<bool> wants_announcing_{false};
  std::atomic<bool> wants_messages_{false};
  std::atomic<bool> announced_{false};
  std::atomic<const Router*> newest_router_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<const Router> router_;
  std::thread::id owner_;
  std::size_t depth_ = 0;
  Clock::time_point left_at_;
  std::thread thread_;

  // For the owner alone.
  Mail mail_;
  std::size_t next_event_ = 0;
  std::size_t offset_ = 0;
  /// Where in the mail each peer's newest message of each class ends, for `on_latest`.
  std::map<std::pair<std::uint64_t, const Type*>, std::size_t> newest_;
  std::uint64_t newest_for_router_ = 0;
  bool mail_is_lent_ = false;
  std::vector<Mail> lent_;  ///< Spent, but an outer handler still has its message.
  std::size_t open_handlers_ = 0;
  bool stopped_here_ = false;
  bool shut_ = false;
};

/// This thread's right to run handlers.
class Dispatcher::Turn {
 public:
  /// Waits for another thread to finish until the deadline, or until `give_up` holds.
  Turn(Dispatcher& dispatcher, bool attends, Clock::time_point deadline, const std::function<bool()>& give_up);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

  explicit operator bool() const noexcept { return router_ != nullptr; }
  const Router& router() {
    if (dispatcher_->newest_router_.load(std::memory_order_acquire) != router_.get()) take_newest_router();
    return *router_;
  }

 private:
  void take_newest_router();

  Dispatcher* dispatcher_;
  std::shared_ptr<const Router> router_;
  bool attends_;
  bool was_attended_ = false;
};

}  // namespace waybill::links
