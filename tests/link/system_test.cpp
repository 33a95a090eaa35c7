// What needs other processes, or a network of its own: killed peers, broadcast, multicast and a cut cable.
#include <csignal>
#include <cstdlib>
#include <fstream>

#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/child.hpp"
#include "support/files.hpp"
#include "support/links.hpp"

namespace waybill::test {
namespace {

const std::string large_message(std::size_t{1} << 20, 'm');

int send_for_ever(const std::string& address) {
  Link link = open(address).value();
  while (!eventually([&] { return link.connected(); }) || link.send_text(large_message)) continue;
  return 1;
}

/// The victim's messages are larger than the ring and nobody takes them, so it dies part way through one.
void kill_in_mid_write(const std::string& victim, const std::string& survivor) {
  Child child([&] { return send_for_ever(victim); });
  Watched watched(survivor + (survivor.find('?') == std::string::npos ? "?" : "&") + "max_queue=1KiB");
  ASSERT_TRUE(eventually([&] { return watched.link.stats().messages_received != 0; }));
  ASSERT_TRUE(watched.gets(3));
  child.kill();
  ASSERT_TRUE(watched.until([&] { return !watched.disconnects.empty(); }));
  for (const std::string& message : watched.messages) EXPECT_TRUE(message == large_message);

  Watched successor(victim);
  ASSERT_TRUE(watched.until([&] { return watched.connects.size() == 2; }));
  ASSERT_TRUE(succeeds(watched.link.send_text("again")));
  ASSERT_TRUE(successor.gets(1));
}

TEST(SharedMemory, SurvivesEitherSideBeingKilledInMidWrite) {
  const std::string name = "killed-" + std::to_string(::getpid());
  kill_in_mid_write("shm:" + name, "shm-listen:" + name + "?ring=16KiB");
  kill_in_mid_write("shm-listen:" + name + "?ring=16KiB", "shm:" + name);
}

TEST(SharedMemory, CarriesEverySizeAcrossTheEndOfTheRing) {
  Watched server("shm-listen:sizes-" + std::to_string(::getpid()) + "?ring=4096");
  EXPECT_TRUE(fails(open(server.link.address()), ErrorCode::connection, {"in use"}));
  Link client = open(server.client_address()).value();
  std::vector<std::string> sent;
  for (std::size_t size = 0; size < 9000; size += size < 40 || (size > 4070 && size < 4110) ? 1 : 37) {
    ASSERT_TRUE(succeeds(client.send_text(sent.emplace_back(size, static_cast<char>('a' + (size % 26))))));
  }
  ASSERT_TRUE(server.gets(sent.size()));
  EXPECT_TRUE(server.messages == sent);
}

TEST(SharedMemory, IsOpenToTheSameUserOnly) {
  if (::geteuid() != 0) GTEST_SKIP() << "only root can be two users";
  const std::string address = "shm:users-" + std::to_string(::getpid());
  // The name is found as root, but each retry is made as someone else.
  const Child stranger([&] {
    Link link = open(address).value();
    link.on_error([](const Error& /*error*/) {});
    if (::seteuid(65534) != 0) return 1;
    ::raise(SIGSTOP);
    link.run();
    return 0;
  });
  siginfo_t stopped{};
  ASSERT_EQ(::waitid(P_ALL, 0, &stopped, WSTOPPED), 0);
  Watched server("shm-listen" + address.substr(3));
  ::kill(stopped.si_pid, SIGCONT);
  ASSERT_TRUE(server.gets_errors(1));
  EXPECT_TRUE(says(server.errors[0], ErrorCode::connection, {"another user"}));
  EXPECT_TRUE(server.connects.empty());
}

TEST(UnixSocket, ReplacesOnlyASocketThatWasLeftBehind) {
  const Scratch scratch;
  const std::string path = (scratch / "socket").string();
  kill_in_mid_write("unix-listen:" + path, "unix:" + path);
  EXPECT_FALSE(std::filesystem::exists(path));

  Watched live("unix-listen:" + path);
  EXPECT_TRUE(fails(open("unix-listen:" + path), ErrorCode::connection, {"in use"}));
  EXPECT_TRUE(std::filesystem::exists(path));
  live.link.poll();
  EXPECT_TRUE(live.connects.empty());

  put_contents(scratch / "file", "precious");
  EXPECT_TRUE(fails(open("unix-listen:" + (scratch / "file").string()), ErrorCode::connection, {"not a socket"}));
  EXPECT_EQ(contents_of(scratch / "file"), "precious");
}

TEST(Fork, AChildThatDestroysItsCopyOfALinkLeavesTheParentsAlone) {
  const Scratch scratch;
  const std::string path = (scratch / "socket").string();
  Watched server("unix-listen:" + path);
  Watched client("unix:" + path);
  ASSERT_TRUE(server.until([&] { return !server.connects.empty(); }));
  Child child([&] {
    ::alarm(static_cast<unsigned>(patience.count()));
    server.link = Link();
    return 0;
  });
  EXPECT_EQ(child.wait(), 0);
  EXPECT_TRUE(std::filesystem::exists(path));
  ASSERT_TRUE(succeeds(client.link.send_text("still there?")));
  EXPECT_TRUE(server.gets(1));
  EXPECT_TRUE(server.disconnects.empty());
}

bool shell(const char* command) { return std::system(command) == 0; }

/// Runs the test in a child with a network of its own, which has one dead-end interface, 10.9.0.1/24.
void in_own_network(const std::function<void()>& test) {
  constexpr int cannot = 77;
  const int status =
      Child([&] {
        const std::string user = "0 " + std::to_string(::geteuid()) + " 1";
        if (::unshare(CLONE_NEWNET) != 0) {
          if (::unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) return cannot;
          std::ofstream("/proc/self/uid_map") << user;
        }
        if (!shell("PATH=$PATH:/sbin; ip link set lo up && ip link add near type veth peer name far && "
                   "ip address add 10.9.0.1/24 broadcast + dev near && ip link set near up && ip link set far up && "
                   "ip route add default dev near")) {
          return cannot;
        }
        test();
        (void)std::fflush(stdout);
        return testing::Test::HasFailure() ? 1 : 0;
      }).wait();
  if (status == cannot) GTEST_SKIP() << "this needs network namespaces, veth and the ip program";
  EXPECT_EQ(status, 0);
}

TEST(OwnNetwork, BroadcastReachesAListenerWhichCanReply) {
  in_own_network([] {
    Watched server("udp-listen://*:8000");
    EXPECT_FALSE(server.link.status().loopback_only);
    for (const char* address : {"udp://255.255.255.255:8000", "udp://10.9.0.255:8000?broadcast=1"}) {
      Watched client(address);
      ASSERT_TRUE(succeeds(client.link.send_text("anyone?")));
      ASSERT_TRUE(server.gets(server.messages.size() + 1));
      ASSERT_TRUE(succeeds(server.link.send_text_to(server.connects.back(), "here")));
      ASSERT_TRUE(client.gets(1));
    }
    Watched forgetful("udp://10.9.0.255:8000");
    ASSERT_TRUE(succeeds(forgetful.link.send_text("anyone?")));
    EXPECT_TRUE(fails(forgetful.link.flush(), ErrorCode::connection, {"broadcast=1"}));
  });
}

TEST(OwnNetwork, MulticastReachesEachMemberOfTheGroupAndNoOther) {
  in_own_network([] {
    Watched first("udp-listen://239.1.1.1:8000");
    Watched second("udp-listen://239.1.1.1:8000?interface=10.9.0.1");
    Watched other("udp-listen://239.1.1.2:8000");
    ASSERT_TRUE(succeeds(open("udp://239.1.1.1:8000?ttl=2&interface=10.9.0.1").value().send_text("one")));
    ASSERT_TRUE(succeeds(open("udp://239.1.1.2:8000").value().send_text("two")));
    for (Watched* member : {&first, &second, &other}) ASSERT_TRUE(member->gets(1));
    EXPECT_EQ(first.messages[0] + second.messages[0] + other.messages[0], "oneonetwo");
  });
}

TEST(OwnNetwork, KeepAliveFindsADeadPeerWhetherIdleOrSending) {
  in_own_network([] {
    Watched server("tcp-listen://127.0.0.1:8000?keepalive=2");
    Watched client("tcp://127.0.0.1:8000?keepalive=2");
    ASSERT_TRUE(
        run_until({&server.link, &client.link}, [&] { return server.link.connected() && client.link.connected(); }));
    ASSERT_TRUE(shell("PATH=$PATH:/sbin; ip link set lo down"));
    ASSERT_TRUE(succeeds(client.link.send_text("into the void")));
    ASSERT_TRUE(run_until({&server.link, &client.link},
                          [&] { return !server.disconnects.empty() && !client.disconnects.empty(); }));
    EXPECT_TRUE(says(server.errors.at(0), ErrorCode::connection, {"lost peer"}));
    EXPECT_TRUE(says(client.errors.at(0), ErrorCode::connection, {"lost peer", "keepalive"}));
  });
}

}  // namespace
}  // namespace waybill::test
