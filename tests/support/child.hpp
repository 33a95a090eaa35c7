#pragma once

#include <csignal>
#include <functional>
#include <utility>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace waybill::test {

/// A forked copy of this process, on Linux. Make it while there are no other threads.
class Child {
 public:
  explicit Child(const std::function<int()>& work) : id_(::fork()) {
    if (id_ != 0) return;
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::_exit([&]() noexcept { return work(); }());
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { kill(); }

  void kill() {
    if (id_ > 0) ::kill(id_, SIGKILL);
    wait();
  }
  int wait() {
    int status = -1;
    if (id_ > 0) ::waitpid(std::exchange(id_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

 private:
  pid_t id_;
};

}  // namespace waybill::test
