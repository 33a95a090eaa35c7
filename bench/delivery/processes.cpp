#include "delivery/processes.hpp"

#include <array>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace delivery {
namespace {

pid_t start_process(const std::function<double()>& work, double& figure) {
  const pid_t process = ::fork();
  require(process >= 0, "cannot fork");
  if (process != 0) return process;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::alarm(120);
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

double measure(const Ends& ends) {
  static void* const memory = ::mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  std::array<int, 2> pipe{};
  require(memory != MAP_FAILED && ::pipe(pipe.data()) == 0, "cannot make a pipe");
  auto* const figures = static_cast<double*>(memory);
  const Announce announce = [&](std::string_view address) {
    require(::write(pipe[1], address.data(), address.size()) > 0, "cannot announce the address");
  };
  start_process([&] { return ends.server(announce); }, figures[0]);
  ::close(pipe[1]);

  std::string address(256, '\0');
  const ssize_t size = ::read(pipe[0], address.data(), address.size());
  require(size > 0, "the server did not start");
  ::close(pipe[0]);
  address.resize(static_cast<std::size_t>(size));
  start_process([&] { return ends.client(address); }, figures[1]);

  for (int status = 0; ::wait(&status) > 0;) require(status == 0, "one end failed");
  return figures[0] + figures[1];
}

}  // namespace delivery
