// Jobs for a group of workers, through a replicated NATS stream. `./dev cluster` runs it while killing things.
//
//   cluster send 'nats://HOST:PORT,HOST:PORT/jobs?stream=JOBS&queue=workers' COUNT
//   cluster work 'nats://HOST:PORT,HOST:PORT/jobs?stream=JOBS&queue=workers'
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>

#include <waybill/waybill.hpp>

struct Job {
  int Number = 0;
  std::string Part;
};

namespace {

void send_jobs(waybill::Link& link, int count) {
  for (int number = 1; number <= count; ++number) {
    link.send(Job{number, "wheel"}).value();
    if (number % 5000 != 0 && number != count) continue;
    // Once flush succeeds, the stream has stored all that came before.
    link.flush(std::chrono::minutes(1)).value();
    std::cout << number << std::endl;
  }
}

// A job is acknowledged when its handler returns. If the worker dies before that, another gets the job, so doing one
// twice must be harmless.
void work(waybill::Link& link) {
  link.on<Job>([](const Job& job) { std::cout << job.Number << std::endl; });
  link.run();
}

}  // namespace

int main(int count, char** words) try {
  const std::string_view command = count > 1 ? words[1] : "";
  if (!(command == "send" && count == 4) && !(command == "work" && count == 3)) {
    std::cerr << "usage: cluster send ADDRESS COUNT | cluster work ADDRESS\n";
    return 2;
  }
  waybill::Link link = waybill::open(words[2]).value();
  command == "send" ? send_jobs(link, std::atoi(words[3])) : work(link);
  link.close().value();
} catch (const waybill::Exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
