#pragma once

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <thread>

namespace waybill::test {

/// Aborts the program if it still exists after this time, so that a hang leaves its stacks behind.
class Watchdog {
 public:
  explicit Watchdog(std::chrono::milliseconds time = std::chrono::seconds(110))
      : thread_([time, done = done_.get_future()] {
          if (done.wait_for(time) == std::future_status::ready) return;
          (void)std::fputs("the test hangs\n", stderr);
          std::abort();
        }) {}
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog() { done_.set_value(); }

 private:
  std::promise<void> done_;
  std::jthread thread_;
};

}  // namespace waybill::test
