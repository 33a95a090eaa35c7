// Links under load and faults, on loopback. Each test is bounded in count, and each wait in time.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <list>

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>

#include "support/child.hpp"
#include "support/links.hpp"
#include "support/raw_socket.hpp"

namespace waybill::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

struct Stamp {
  std::uint64_t sender = 0;
  std::uint64_t number = 0;
};

Result<void> send_stamp(Link& link, const Stamp& stamp) { return link.send_bytes(std::as_bytes(std::span(&stamp, 1))); }

Stamp stamp_in(std::span<const std::byte> bytes) {
  Stamp stamp;
  EXPECT_EQ(bytes.size(), sizeof stamp);
  std::memcpy(&stamp, bytes.data(), std::min(bytes.size(), sizeof stamp));
  return stamp;
}

Link open_quietly(const std::string& address) {
  Link link = open(address).value();
  link.on_error([](const Error& /*expected*/) {});
  return link;
}

/// An address with a port that was free a moment ago, for children that start before their server.
std::string free_tcp_target() { return "://127.0.0.1:" + std::to_string(RawSocket::tcp_listener().port()); }

/// What the allocator has handed out. Resident memory would also count what it keeps for reuse.
double heap_mib() {
  const struct mallinfo2 heap = ::mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
}

std::ptrdiff_t entries_in(const char* folder) { return std::distance(std::filesystem::directory_iterator(folder), {}); }

void set_file_limit(rlim_t files) {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::min(files, limit.rlim_max);
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

void echo(Link& server) {
  server.on_bytes([&server](std::span<const std::byte> bytes, const Delivery& delivery) {
    (void)server.send_bytes_to(delivery.peer(), bytes);
  });
}

TEST(Soak, AThousandPeers) {
  set_file_limit(RLIM_INFINITY);
  Link server = open("tcp-listen://:0").value();
  echo(server);
  server.start();
  std::list<RawSocket> peers;
  while (peers.size() < 1000) peers.push_back(RawSocket::tcp_to(server.port()));
  ASSERT_TRUE(eventually([&] { return server.peers().size() == 1000; }));
  double warm = 0;
  for (int round = 0; round < 100; ++round) {
    const std::string own = size4("own " + std::to_string(round));
    const std::string all = "all " + std::to_string(round);
    ASSERT_TRUE(succeeds(server.send_text(all)));
    for (const RawSocket& peer : peers) peer.write(own);
    for (const RawSocket& peer : peers) ASSERT_EQ(peer.read(2 * own.size()), size4(all) + own);
    if (round == 10) warm = heap_mib();
  }
  std::cout << "heap: " << warm << " MiB when warm, " << heap_mib() << " MiB at the end\n";
  EXPECT_LT(heap_mib(), warm + 1);
}

/// Four senders finish. Four more are killed on the way, and what came from those must still be in order.
void send_ten_million(const std::string& scheme, const std::string& target) {
  constexpr std::uint64_t each = 2'500'000;
  std::list<Child> children;
  for (std::uint64_t sender = 0; sender < 8; ++sender) {
    children.emplace_back([&] {
      Link link = open_quietly(scheme + target + "?max_queue=1MiB&send_timeout=60");
      for (std::uint64_t number = 0; number < each || sender >= 4; ++number) send_stamp(link, {sender, number}).value();
      return link.close(patience) ? 0 : 1;
    });
  }
  Link server = open_quietly(scheme + "-listen" + target + "?max_queue=1MiB");
  std::array<std::uint64_t, 8> next{};
  std::uint64_t out_of_order = 0;
  server.on_bytes([&](std::span<const std::byte> bytes) {
    const Stamp stamp = stamp_in(bytes);
    out_of_order += stamp.number != next.at(stamp.sender)++ ? 1 : 0;
  });
  const double before = heap_mib();
  double peak = 0;
  const auto has_received = [&](std::uint64_t count) {
    peak = std::max(peak, heap_mib());
    return next[0] + next[1] + next[2] + next[3] >= count;
  };
  for (std::uint64_t victim = 1; victim <= 4; ++victim) {
    ASSERT_TRUE(run_until({&server}, [&] { return has_received(victim * 500'000); }));
    children.pop_back();
  }
  ASSERT_TRUE(run_until({&server}, [&] { return has_received(4 * each) && !server.connected(); }));
  for (Child& child : children) EXPECT_EQ(child.wait(), 0);
  EXPECT_EQ(out_of_order, 0);
  for (std::size_t sender = 0; sender < 4; ++sender) EXPECT_EQ(next.at(sender), each);
  std::cout << scheme << ": the heap grew by " << peak - before << " MiB at most\n";
  EXPECT_LT(peak - before, 16);
}

TEST(Soak, TenMillionOverTcpWhilePeersAreKilled) { send_ten_million("tcp", free_tcp_target()); }

TEST(Soak, TenMillionOverSharedMemoryWhilePeersAreKilled) {
  send_ten_million("shm", ":soak-" + std::to_string(::getpid()));
}

TEST(Soak, StalledAndTricklingPeersHoldUpNobody) {
  Link server = open_quietly("tcp-listen://:0?max_queue=1MiB");
  std::atomic<int> gone = 0;
  server.on_disconnect([&](const Peer& /*peer*/) { ++gone; });
  echo(server);
  server.start();
  const RawSocket silent = RawSocket::tcp_to(server.port());
  const RawSocket trickling = RawSocket::tcp_to(server.port());
  const RawSocket boasting = RawSocket::tcp_to(server.port());
  const RawSocket good = RawSocket::tcp_to(server.port());
  boasting.write("\x03\xff\xff\xff and no more");
  // It sends without ever reading its echoes, until the server drops it.
  const std::jthread stalled([socket = RawSocket::tcp_to(server.port())] {
    const std::string frame = size4(std::string(10'000, 's'));
    const auto flood = [&] {
      for (const auto end = Clock::now() + patience; Clock::now() < end;) socket.write(frame);
    };
    EXPECT_THROW(flood(), std::system_error);
  });

  const std::string drops = size4(std::string(1 << 20, 't'));
  const double before = heap_mib();
  Clock::duration longest{};
  std::size_t trips = 0;
  for (const auto end = Clock::now() + patience; gone == 0 && Clock::now() < end; ++trips) {
    trickling.write(drops.substr(trips % drops.size(), 1));
    const std::string frame = size4(std::to_string(trips));
    const Clock::time_point start = Clock::now();
    good.write(frame);
    ASSERT_EQ(good.read(frame.size()), frame);
    longest = std::max(longest, Clock::now() - start);
  }
  std::cout << trips << " round trips, the longest " << longest / 1ms << " ms\n";
  EXPECT_LT(longest, 1s);
  EXPECT_EQ(server.peers().size(), 4);
  EXPECT_LT(heap_mib() - before, 16);
}

TEST(Soak, AQuietPeerIsAnsweredWithinTenHandlersBesideAFlood) {
  Link server = open_quietly("tcp-listen://:0?max_queue=1MiB");
  std::atomic<std::uint64_t> jobs = 0;
  server.on_text([&](std::string_view text, const Delivery& delivery) -> Result<void> {
    if (text == "ping") return server.send_text_to(delivery.peer(), std::to_string(jobs));
    std::this_thread::sleep_for(1ms);
    ++jobs;
    return {};
  });
  server.start();
  const RawSocket flooding = RawSocket::tcp_to(server.port());
  const RawSocket quiet = RawSocket::tcp_to(server.port());
  std::string flood;
  for (int job = 0; job < 5000; ++job) flood += size4(std::string(250, 'j'));
  const std::jthread flooder([&] { flooding.write(flood); });
  std::vector<Clock::duration> trips;
  std::uint64_t most_between = 0;
  while (jobs < 3000) {
    std::this_thread::sleep_for(10ms);
    const std::uint64_t before = jobs;
    const Clock::time_point start = Clock::now();
    quiet.write(size4("ping"));
    most_between = std::max<std::uint64_t>(most_between, std::stoull(quiet.read_some().substr(4)) - before);
    trips.push_back(Clock::now() - start);
  }
  std::ranges::sort(trips);
  std::cout << trips.size() << " round trips: the median " << trips[trips.size() / 2] / 1us << " us, the longest "
            << trips.back() / 1us << " us, and at most " << most_between << " handlers in between\n";
  EXPECT_LE(most_between, 10);
}

/// Gives the reasons for which peers were dropped.
std::vector<Error> hold_unfinished_frames(const std::string& options) {
  Watched server("tcp-listen://:0" + options);
  const RawSocket good = RawSocket::tcp_to(server.link.port());
  const std::string frame = size4(std::string(60 << 20, 'h'));
  std::list<RawSocket> holders;
  double peak = 0;
  while (holders.size() < 100) {
    holders.push_back(RawSocket::tcp_to(server.link.port()));
    try {
      holders.back().write(std::string_view(frame).substr(0, frame.size() - 1));
    } catch (const std::system_error&) {  // NOLINT(*-empty-catch): it may be the one that is dropped
    }
    peak = std::max(peak, heap_mib());
  }
  good.write(size4("still here"));
  EXPECT_TRUE(server.gets(1));
  server.link.run_for(100ms);
  std::cout << server.errors.size() << " of 100 dropped; the heap reached " << peak << " MiB\n";
  EXPECT_EQ(server.errors.size(), server.disconnects.size());
  return server.errors;
}

TEST(Soak, AHundredUnfinishedFramesCostPeersAndNotTheProcess) {
  Child child([] {
    const rlimit cap{2'000'000'000, 2'000'000'000};
    ::setrlimit(RLIMIT_AS, &cap);
    for (const auto& [options, reason] :
         {std::pair{"", "max_memory, 1 GiB"}, {"?max_memory=64GiB", "no memory left"}}) {
      const std::vector<Error> errors = hold_unfinished_frames(options);
      EXPECT_GT(errors.size(), 60);
      for (const Error& error : errors) EXPECT_TRUE(says(error, ErrorCode::limit, {"peer 127.0.0.1:", reason}));
    }
    std::cout.flush();
    return testing::Test::HasFailure() ? 1 : 0;
  });
  EXPECT_EQ(child.wait(), 0);
}

// The system's buffers hold megabytes, which would take minutes at this rate. So the reader hurries once it has been
// slow for three times `send_timeout`, all of which the sender has spent with its queue full.
TEST(Soak, AReaderOf50KilobytesASecondGetsEverything) {
  constexpr std::size_t count = 1000;
  Watched server("tcp-listen://:0?max_queue=64KiB");
  const RawSocket peer = RawSocket::tcp_to(server.link.port());
  ASSERT_TRUE(server.until([&] { return server.link.connected(); }));
  const std::string message(9996, 's');
  std::size_t read = 0;
  std::jthread reader([&] {
    for (; read < 750'000 && peer.read(10'000) == size4(message); read += 10'000) std::this_thread::sleep_for(200ms);
    read += peer.read().size();
  });
  const Clock::time_point start = Clock::now();
  for (std::size_t sent = 0; sent < count; ++sent) EXPECT_TRUE(succeeds(server.link.send_text(message)));
  EXPECT_GT(Clock::now() - start, 14s);
  EXPECT_TRUE(succeeds(server.link.close()));
  reader.join();
  EXPECT_EQ(read, count * 10'000);
  EXPECT_EQ(server.link.stats().errors, 0);
}

TEST(Soak, AServerRestartedUnderTrafficGetsNothingTwiceOrOutOfOrder) {
  const std::string target = free_tcp_target();
  const Child client([&] {
    Link link = open_quietly("tcp" + target + "?max_queue=64KiB&send_timeout=60");
    for (std::uint64_t number = 1; send_stamp(link, {0, number});) ++number;
    return 1;
  });
  std::uint64_t last = 0;
  for (int restart = 0; restart < 20; ++restart) {
    Link server = open_quietly("tcp-listen" + target);
    std::size_t count = 0;
    server.on_bytes([&](std::span<const std::byte> bytes) {
      const std::uint64_t number = stamp_in(bytes).number;
      // Only a broken connection may leave a gap.
      ASSERT_TRUE(count++ == 0 ? number > last : number == last + 1) << number << " after " << last;
      last = number;
    });
    ASSERT_TRUE(run_until({&server}, [&] { return count >= 20'000; }));
    (void)server.close(restart % 2 == 0 ? 0s : 5s);
  }
}

TEST(Soak, RunningOutOfDescriptorsIsAnErrorThatPasses) {
  Watched server("tcp-listen://:0");
  const RawSocket early = RawSocket::tcp_to(server.link.port());
  ASSERT_TRUE(server.until([&] { return server.link.connected(); }));
  set_file_limit(100);
  std::vector<int> hoard;
  for (int file = 0; (file = ::open("/dev/null", O_RDONLY)) >= 0;) hoard.push_back(file);
  EXPECT_TRUE(fails(open("tcp-listen://:0"), ErrorCode::connection, {"Too many open files"}));
  ::close(hoard.back());
  hoard.pop_back();
  const RawSocket late = RawSocket::tcp_to(server.link.port());
  late.write(size4("late"));
  early.write(size4("early"));
  ASSERT_TRUE(server.until([&] { return !server.errors.empty() && !server.messages.empty(); }));
  const std::clock_t before = std::clock();
  server.link.run_for(1s);
  EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 20);

  for (const int file : hoard) ::close(file);
  set_file_limit(RLIM_INFINITY);
  ASSERT_TRUE(server.gets(2));
  ASSERT_EQ(server.errors.size(), 1);
  EXPECT_TRUE(says(server.errors[0], ErrorCode::connection, {"cannot accept", "ulimit"}));
}

TEST(Soak, AThousandOpensAndClosesUnderTrafficLeakNothing) {
  const std::string name = ":churn-" + std::to_string(::getpid());
  for (const std::string& address : {std::string("tcp-listen://:0"), "shm-listen" + name, "loop" + name}) {
    Link server = open_quietly(address);
    std::atomic<int> hellos = 0;
    server.on_text([&](std::string_view /*text*/) { ++hellos; });
    server.start();
    std::string target = server.address();
    if (const std::size_t at = target.find("-listen"); at != std::string::npos) target.erase(at, 7);
    const std::jthread traffic([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        for (int count = 0; count < 10; ++count) EXPECT_TRUE(succeeds(server.send_text("news")));
        std::this_thread::sleep_for(100us);
      }
    });
    const auto files = entries_in("/proc/self/fd");
    const auto threads = entries_in("/proc/self/task");
    const double before = heap_mib();
    for (int round = 0; round < 1000; ++round) {
      Link client = open(target).value();
      client.on_text([](std::string_view /*text*/) {});
      if (round % 2 == 0) client.start();
      ASSERT_TRUE(succeeds(client.send_text("hello")));
      ASSERT_TRUE(succeeds(client.close(patience)));
    }
    EXPECT_TRUE(eventually([&] { return hellos == 1000; })) << address << ": " << hellos;
    EXPECT_TRUE(eventually([&] { return entries_in("/proc/self/fd") == files; }));
    EXPECT_TRUE(eventually([&] { return entries_in("/proc/self/task") == threads; }));
    EXPECT_TRUE(eventually([&] { return heap_mib() < before + 0.5; })) << heap_mib() - before;
    (void)server.flush();
  }
}

TEST(Soak, HandlersThatThrowCostOnlyTheirMessage) {
  constexpr std::uint64_t count = 300'000;
  Link server = open("tcp-listen://:0").value();
  std::atomic<std::uint64_t> next = 0;
  std::atomic<std::uint64_t> errors = 0;
  server.on_connect([](const Peer& /*peer*/) { throw 1; });
  server.on_error([&](const Error& /*error*/) { ++errors; });
  server.on_bytes([&](std::span<const std::byte> bytes) {
    EXPECT_EQ(stamp_in(bytes).number, next);
    if (next++ % 3 == 0) throw std::runtime_error("every third");
  });
  server.start();
  Link client = open("tcp://:" + std::to_string(server.port())).value();
  for (std::uint64_t number = 0; number < count; ++number) ASSERT_TRUE(succeeds(send_stamp(client, {0, number})));
  ASSERT_TRUE(eventually([&] { return next == count; }));
  server.stop();
  EXPECT_EQ(errors, 1 + (count / 3));
}

}  // namespace
}  // namespace waybill::test
