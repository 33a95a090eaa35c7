// `close` and `stop` wait for a handler on another thread. Handlers of two links that close each other would wait for
// ever, so all such waits in the process are listed, and the one that would complete a circle is left out.
#pragma once

#include <thread>

namespace waybill::links {

class Dispatcher;

class HandlerWait {
 public:
  /// This thread is about to wait until `runner` has left the handlers of `dispatcher`.
  HandlerWait(const Dispatcher& dispatcher, std::thread::id runner);
  HandlerWait(const HandlerWait&) = delete;
  HandlerWait& operator=(const HandlerWait&) = delete;
  ~HandlerWait();

  /// Whether the runner is this thread, or cannot move before this thread does. Then there must be no wait.
  [[nodiscard]] bool is_circular() const noexcept { return is_circular_; }

  /// The runner has left, though those who waited for it may not have woken yet.
  static void end_all_for(const Dispatcher& dispatcher);

 private:
  bool is_circular_ = false;
};

}  // namespace waybill::links
