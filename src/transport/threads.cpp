#include "transport/threads.hpp"

#include <csignal>
#include <utility>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace waybill::transport {

#ifdef _WIN32

std::thread start_thread(std::function<void()> work) { return std::thread(std::move(work)); }

#else

namespace {

/// A new thread inherits its creator's mask, so it is never open to these signals, even for a moment.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t blocked;
    sigemptyset(&blocked);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGALRM, SIGCHLD, SIGUSR1, SIGUSR2}) {
      sigaddset(&blocked, signal);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &before_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

std::thread start_thread(std::function<void()> work) {
  const BlockedSignals blocked;
  return std::thread(std::move(work));
}

#endif

}  // namespace waybill::transport
