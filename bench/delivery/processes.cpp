#include "delivery/processes.hpp"

#include <array>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace delivery {
namespace {

/// Keeps this process to one of the cores that it may use, counted from the first.
void pin_to_core(int rank) {
  cpu_set_t allowed;
  require(::sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) > 1, "it needs two cores");
  int core = 0;
  while (!CPU_ISSET(core, &allowed) || rank-- > 0) ++core;
  CPU_ZERO(&allowed);
  CPU_SET(core, &allowed);
  require(::sched_setaffinity(0, sizeof allowed, &allowed) == 0, "cannot choose a core");
}

pid_t start_process(const std::function<double()>& work, double& figure, Cores cores, int end) {
  const pid_t process = ::fork();
  require(process >= 0, "cannot fork");
  if (process != 0) return process;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::alarm(120);
  if (cores != Cores::any) pin_to_core(cores == Cores::one_each ? end : 0);
  figure = work();
  std::_Exit(0);
}

}  // namespace

void require(bool condition, std::string_view what) {
  if (condition) return;
  std::cerr << "delivery benchmark: " << what << '\n';
  std::_Exit(1);
}

double median(std::vector<double> figures) {
  const auto middle = figures.begin() + static_cast<std::ptrdiff_t>(figures.size() / 2);
  std::nth_element(figures.begin(), middle, figures.end());
  return *middle;
}

double measure(const Ends& ends, Cores cores) {
  static void* const memory = ::mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  std::array<int, 2> pipe{};
  require(memory != MAP_FAILED && ::pipe(pipe.data()) == 0, "cannot make a pipe");
  auto* const figures = static_cast<double*>(memory);
  const Announce announce = [&](std::string_view address) {
    require(::write(pipe[1], address.data(), address.size()) > 0, "cannot announce the address");
  };
  start_process([&] { return ends.server(announce); }, figures[0], cores, 0);
  ::close(pipe[1]);

  std::string address(256, '\0');
  const ssize_t size = ::read(pipe[0], address.data(), address.size());
  require(size > 0, "the server did not start");
  ::close(pipe[0]);
  address.resize(static_cast<std::size_t>(size));
  start_process([&] { return ends.client(address); }, figures[1], cores, 1);

  for (int status = 0; ::wait(&status) > 0;) require(status == 0, "one end failed");
  return figures[0] + figures[1];
}

}  // namespace delivery
