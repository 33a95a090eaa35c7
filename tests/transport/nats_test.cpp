// NATS and JetStream against a real server. `./dev cluster` does the same for three.
#include <algorithm>
#include <set>
#include <stdexcept>

#include "support/programs.hpp"

namespace waybill::test {
namespace {

using namespace std::chrono_literals;
using Lines = std::vector<std::string>;

Lines numbers_to(std::size_t count) {
  Lines lines;
  while (lines.size() < count) lines.push_back(std::to_string(lines.size()));
  return lines;
}

void send_all(Link& link, const Lines& lines) {
  for (const std::string& line : lines) ASSERT_TRUE(succeeds(link.send_text(line)));
  ASSERT_TRUE(succeeds(link.flush(patience)));
}

testing::AssertionResult connects(Watched& watched) {
  return watched.until([&] { return watched.link.connected(); });
}

class Nats : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_PROGRAM("nats-server"); }
};

TEST_F(Nats, GivesEachMessageToEverySubscriberAndToOneMemberOfAGroup) {
  const NatsServer server;
  Watched all(server.address("robots.*"));
  Watched first(server.address("robots.arm?queue=workers"));
  Watched second(server.address("robots.arm?queue=workers"));
  Watched sender(server.address("robots.arm?queue=workers"), Watched::no_messages);
  ASSERT_TRUE(connects(all));
  std::size_t sent = 0;
  const auto run_both_until = [&](const std::function<bool()>& done) {
    return run_until({&first.link, &second.link}, done);
  };
  ASSERT_TRUE(run_both_until([&] {
    send_all(sender.link, {"probe"});
    ++sent;
    return !first.messages.empty() && !second.messages.empty();
  }));

  send_all(sender.link, numbers_to(1000));
  const auto work_done = [&] {
    Lines work = first.messages;
    work.insert(work.end(), second.messages.begin(), second.messages.end());
    std::erase(work, "probe");
    return std::multiset(work.begin(), work.end());
  };
  const Lines expected = numbers_to(1000);
  ASSERT_TRUE(run_both_until([&] { return work_done().size() >= 1000; }));
  EXPECT_EQ(work_done(), std::multiset(expected.begin(), expected.end()));
  EXPECT_TRUE(all.gets(sent + 1000));
  EXPECT_EQ(sender.link.stats().messages_received, 0U);

  ASSERT_TRUE(succeeds(all.link.send_text("to whom?")));
  EXPECT_TRUE(fails(all.link.flush(patience), ErrorCode::connection, {"wildcard"}));
}

TEST_F(Nats, RespectsTheServersPayloadLimit) {
  const NatsServer server("jetstream: true, max_payload: 2048");
  for (const char* rest : {"plain", "stored?stream=S"}) {
    Watched receiver(server.address(rest));
    ASSERT_TRUE(connects(receiver));
    Watched sender(server.address(rest));
    // Before the limit is known the message is taken, and its loss is told later.
    EXPECT_FALSE(sender.link.send_text(std::string(2049, 'x')) && sender.link.flush(patience));
    EXPECT_TRUE(fails(sender.link.send_text(std::string(2049, 'x')), ErrorCode::limit, {"max_payload"}));
    std::string largest(2048, 'x');
    while (!sender.link.send_text(largest)) largest.pop_back();
    ASSERT_TRUE(receiver.gets(1));
    EXPECT_EQ(receiver.messages, Lines{largest});
    EXPECT_GT(largest.size(), 1900U);
  }
}

TEST_F(Nats, MovesToAnotherServerOfItsList) {
  std::array<NatsServer, 2> servers;
  Watched link("nats://" + servers[0].host() + "," + servers[1].host() + "/s");
  ASSERT_TRUE(link.until([&] { return !link.connects.empty(); }));
  const std::size_t used = link.connects[0].address() == servers[0].host() ? 0 : 1;
  servers.at(used).kill();
  ASSERT_TRUE(link.until([&] { return link.connects.size() == 2; }));
  EXPECT_EQ(link.connects[1].address(), servers.at(1 - used).host());
  EXPECT_EQ(link.disconnects.size(), 1U);
}

TEST_F(Nats, UsesCredentialsAndNeverShowsThem) {
  const NatsServer users(
      R"(authorization { users = [{user: arm, password: "p@ss", permissions: {publish: "mine"}}] })");
  const NatsServer token("authorization { token: hunter1 }");
  for (const std::string& address : {"nats://arm:p%40ss@" + users.host() + "/mine", token.address("s?token=hunter1"),
                                     "nats://hunter1@" + token.host() + "/s"}) {
    Watched link(address);
    send_all(link.link, {"hello"});
  }
  for (const std::string& address : {"nats://arm:hunter2@" + users.host() + "/s", token.address("s?token=hunter2")}) {
    Watched link(address);
    ASSERT_TRUE(link.gets_errors(1));
    EXPECT_TRUE(says(link.errors[0], ErrorCode::connection, {"Authorization"}));
    EXPECT_EQ((link.error_text() + link.link.address()).find("hunter2"), std::string::npos);
  }
  Watched denied("nats://arm:p%40ss@" + users.host() + "/theirs");
  ASSERT_TRUE(succeeds(denied.link.send_text("hello")));
  EXPECT_TRUE(fails(denied.link.flush(patience), ErrorCode::connection, {"Permissions Violation"}));
}

TEST_F(Nats, ChecksTheServersCertificate) {
  SKIP_WITHOUT_PROGRAM("openssl");
  const Certificates files;
  const NatsServer server("tls { cert_file: \"" + files.pem("server") + "\", key_file: \"" + files.key("server") +
                          "\" }");
  Watched trusting(server.address("s?" + files.trust()));
  send_all(trusting.link, {"hello"});
  Watched wary(server.address("s?tls=1"));
  ASSERT_TRUE(wary.gets_errors(1));
  EXPECT_TRUE(wary.connects.empty());
}

TEST_F(Nats, CountsAndReportsWhatASlowReceiverLoses) {
  const NatsServer server("max_payload: 4096");
  Watched slow(server.address("s?max_queue=8KiB"));
  ASSERT_TRUE(connects(slow));
  Watched sender(server.address("s"));
  send_all(sender.link, Lines(2000, std::string(1000, 'x')));
  ASSERT_TRUE(slow.until([&] { return slow.messages.size() + slow.link.stats().dropped == 2000; }));
  ASSERT_TRUE(slow.gets_errors(1));
  EXPECT_TRUE(says(slow.errors[0], ErrorCode::queue_full, {"max_queue"}));
}

TEST_F(Nats, ExplainsABadAddressOrAServerWithoutJetStream) {
  for (const char* rest :
       {"", "/a..b", "/a.>.b", "/s?stream=a.b", "/s?replicas=3", "/s?creds=absent", "/s?ca=absent"}) {
    EXPECT_TRUE(fails(open(std::string("nats://127.0.0.1:1") + rest), ErrorCode::invalid_argument)) << rest;
  }
  const NatsServer server("");
  Watched link(server.address("s?stream=S"));
  ASSERT_TRUE(link.gets_errors(1));
  EXPECT_TRUE(says(link.errors[0], ErrorCode::connection, {"-js"}));
}

TEST_F(Nats, AStreamKeepsMessagesThroughARestartOfTheServer) {
  NatsServer server;
  const std::string address = server.address("jobs?stream=JOBS&queue=workers");
  Watched sender(address, Watched::no_messages);
  const Lines jobs = numbers_to(3000);
  send_all(sender.link, {jobs.begin(), jobs.begin() + 1000});
  server.kill();
  for (std::size_t i = 1000; i < jobs.size(); ++i) ASSERT_TRUE(succeeds(sender.link.send_text(jobs[i])));
  EXPECT_TRUE(fails(sender.link.flush(0s), ErrorCode::timeout));
  server.start();
  ASSERT_TRUE(succeeds(sender.link.flush(patience)));

  Watched worker(address);
  ASSERT_TRUE(worker.gets(jobs.size()));
  EXPECT_EQ(worker.messages, jobs);
}

TEST_F(Nats, AStreamGivesAgainOnlyWhatNoHandlerFinished) {
  const NatsServer server;
  const std::string address = server.address("jobs?stream=JOBS&queue=workers");
  Watched sender(address, Watched::no_messages);
  for (const char* job : {"done", "\xff", "throws", "last", "untouched"}) {
    ASSERT_TRUE(succeeds(sender.link.send_bytes(bytes_of(job))));
  }
  Watched first(address, Watched::no_messages);
  first.link.on_text([&](std::string_view job) {
    if (job == "throws") throw std::runtime_error("not now");
    if (job == "last") first.link.stop();
  });
  first.link.run();
  ASSERT_TRUE(succeeds(first.link.close(patience)));

  Watched second(address);
  ASSERT_TRUE(second.gets(2));
  send_all(sender.link, {"new"});
  ASSERT_TRUE(second.gets(3));
  std::ranges::sort(second.messages);
  EXPECT_EQ(second.messages, (Lines{"new", "throws", "untouched"}));
}

TEST_F(Nats, AStreamWaitsForASlowHandler) {
  const NatsServer server;
  Watched worker(server.address("jobs?stream=JOBS&queue=workers&ack_wait=1s"), Watched::no_messages);
  worker.link.on_text([&](std::string_view job) {
    if (worker.messages.empty()) std::this_thread::sleep_for(2s);
    worker.messages.emplace_back(job);
  });
  send_all(worker.link, {"slow"});
  ASSERT_TRUE(worker.gets(1));
  send_all(worker.link, {"next"});
  ASSERT_TRUE(worker.gets(2));
  EXPECT_EQ(worker.messages, (Lines{"slow", "next"}));
}

TEST_F(Nats, ExchangesMessagesWithTheJavaScriptClient) {
  SKIP_WITHOUT_PROGRAM("npm");
  if (!std::filesystem::exists(WAYBILL_NODE_PEER "/node_modules/.package-lock.json")) {
    ASSERT_TRUE(Program({"npm", "ci", "--prefix", WAYBILL_NODE_PEER, "--ignore-scripts", "--no-audit"}).succeeds());
  }
  const NatsServer server;
  Watched stored(server.address("jobs?stream=JOBS"));
  send_all(stored.link, {R"({"Number":4})"});
  Watched plain(server.address("numbers"));
  Program node({"node", WAYBILL_NODE_PEER "/nats_peer.mjs", server.host()});
  ASSERT_TRUE(node.prints("ready"));
  send_all(plain.link, {R"({"Number":21})"});
  ASSERT_TRUE(node.succeeds());
  ASSERT_TRUE(plain.gets(1));
  ASSERT_TRUE(stored.gets(1));
  EXPECT_EQ(plain.messages, Lines{R"({"Number":42})"});
  EXPECT_EQ(stored.messages, Lines{R"({"Number":8})"});
}

}  // namespace
}  // namespace waybill::test
