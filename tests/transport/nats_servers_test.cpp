// What other releases of nats-server answer, and what clusters do. The scripted answers are those of 2.10.27
// and 2.15.1, but for the 429 and the node that is offline, which are as the server's source words them.
#include <deque>

#include <waybill/codec/convert.hpp>

#include "nats_wire.hpp"
#include "text/text.hpp"

namespace waybill::test {
namespace {

using namespace std::chrono_literals;
using Answer = ScriptedNats::Answer;
using Publication = ScriptedNats::Publication;

constexpr const char* stream_found = R"({"config":{"name":"S","subjects":["s"],"retention":"limits"}})";
constexpr const char* stored = R"({"stream":"S", "seq":1})";

std::string refusal(int code, int number, std::string_view words) {
  return concat(R"({"error":{"code":)", code, R"(,"err_code":)", number, R"(,"description":")", words,
                R"("},"stream":"S","seq":0})");
}

TEST(NatsAnswers, AMessageIsSentAgainUntilItIsReallyStored) {
  for (const Answer& not_yet : {Answer{R"({"stream":"S", "seq":0,"duplicate": true})"},
                                Answer{refusal(409, 10158, "duplicate message id is in process")},
                                Answer{refusal(429, 10167, "too many requests"), "429 Too Many Requests"},
                                Answer{refusal(503, 10077, "maximum messages exceeded")}}) {
    SCOPED_TRACE(not_yet.body);
    std::atomic<bool> has_quorum = false;
    const ScriptedNats server([&](const Publication& publication) {
      if (publication.subject != "s") return Answer{stream_found};
      return has_quorum ? Answer{R"({"stream":"S", "seq":1,"duplicate": true})"} : not_yet;
    });
    Watched sender(server.address("s?stream=S"), Watched::no_messages);
    ASSERT_TRUE(succeeds(sender.link.send_text("job")));
    ASSERT_TRUE(eventually([&] { return server.published_to("s").size() >= 2; }));
    EXPECT_TRUE(fails(sender.link.flush(0s), ErrorCode::timeout));
    has_quorum = true;
    EXPECT_TRUE(succeeds(sender.link.flush(patience)));
    const std::vector<Publication> sent = server.published_to("s");
    EXPECT_NE(sent.front().headers.find("Nats-Msg-Id"), std::string::npos);
    EXPECT_EQ(sent.front().headers, sent.back().headers);
  }
}

TEST(NatsAnswers, AMessageThatTheStreamRejectsCostsOnlyItself) {
  const ScriptedNats server([](const Publication& publication) {
    if (publication.subject != "s") return Answer{stream_found};
    return Answer{publication.body == "large" ? refusal(400, 10054, "message size exceeds maximum allowed") : stored};
  });
  Watched sender(server.address("s?stream=S"), Watched::no_messages);
  ASSERT_TRUE(succeeds(sender.link.send_text("large")));
  EXPECT_TRUE(fails(sender.link.flush(patience), ErrorCode::connection, {"exceeds maximum"}));
  ASSERT_TRUE(succeeds(sender.link.send_text("small")));
  EXPECT_TRUE(succeeds(sender.link.flush(patience)));
}

TEST(NatsAnswers, AStreamGetsOneReplicaOnlyWhereThereAreNoThreeNodes) {
  for (const auto& [words, replicas] :
       {std::pair{"no suitable peers for placement", 1}, {"no suitable peers for placement, peer offline", 3}}) {
    SCOPED_TRACE(words);
    const std::string no_room = refusal(400, 10005, words);
    const auto replicas_in = [](const Publication& request) {
      return from_json<Value>(request.body)->get<int>("num_replicas").value();
    };
    const ScriptedNats server([&](const Publication& request) {
      if (request.subject == "$JS.API.STREAM.INFO.S") return Answer{refusal(404, 10059, "stream not found")};
      return Answer{replicas_in(request) == 1 ? stream_found : no_room};
    });
    Watched link(server.address("s?stream=S"), Watched::no_messages);
    ASSERT_TRUE(link.until([&] { return !link.connects.empty() || !link.errors.empty(); }));
    EXPECT_EQ(replicas_in(server.published_to("$JS.API.STREAM.CREATE.S").back()), replicas);
    EXPECT_TRUE(replicas == 1 || says(link.errors.at(0), ErrorCode::connection, {"replicas=3", "peer offline"}));
  }
}

TEST(NatsAnswers, AHandshakeThatStallsHoldsUpNoTimeLimit) {
  const RawSocket listener = RawSocket::tcp_listener();
  Watched link(concat("nats://127.0.0.1:", listener.port(), "/s?tls=1"));
  const auto stall = [&] {
    RawSocket client = listener.accept();
    client.write(R"(INFO {"server_id":"scripted","proto":1,"tls_required":true,"max_payload":1024})"
                 "\r\n");
    EXPECT_NE(client.read_some(), "");
    return client;
  };
  const RawSocket first = stall();
  ASSERT_TRUE(link.gets_errors(1));
  EXPECT_TRUE(says(link.errors[0], ErrorCode::connection, {"handshake did not finish"}));
  const RawSocket second = stall();
  EXPECT_TRUE(succeeds(link.link.close(0s)));
}

class NatsCluster : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_PROGRAM("nats-server"); }

  void start(std::size_t count, std::string_view of_server, std::string_view of_cluster) {
    std::vector<std::uint16_t> ports;
    std::string routes;
    for (std::vector<RawSocket> reserved; reserved.size() < count;) {
      ports.push_back(reserved.emplace_back(RawSocket::tcp_listener()).port());
      routes += concat("\"nats://127.0.0.1:", ports.back(), "\",");
    }
    for (const std::uint16_t port : ports) {
      nodes_.emplace_back(concat("server_name: node", port, '\n', of_server, "\ncluster { name: test, routes: [",
                                 routes, "], listen: \"127.0.0.1:", port, "\"\n", of_cluster, "\n}"));
    }
  }

  std::deque<NatsServer> nodes_;
};

TEST_F(NatsCluster, ThatDoesNotAdvertiseItsNodesStillGetsThreeReplicas) {
  start(3, "jetstream: true", "no_advertise: true");
  Watched sender(nodes_[0].address("s?stream=S"), Watched::no_messages);
  ASSERT_TRUE(succeeds(sender.link.send_text("job")));
  ASSERT_TRUE(succeeds(sender.link.flush(patience)));
  Value info;
  ASSERT_TRUE(eventually([&] { return (info = ask_jetstream(nodes_[0], "STREAM.INFO.S")).contains("config"); }));
  EXPECT_EQ(info["config"]["num_replicas"], 3);
}

TEST_F(NatsCluster, WithACertificateForAHostNameSurvivesANode) {
  SKIP_WITHOUT_PROGRAM("openssl");
  const Certificates files;
  files.make("named", "ca", "DNS:localhost");
  start(2, concat("tls { cert_file: \"", files.pem("named"), "\", key_file: \"", files.key("named"), "\" }"), "");
  const auto address_of = [&](const NatsServer& node) {
    return concat("nats://localhost:", node.port(), "/s?", files.trust());
  };
  Watched link(address_of(nodes_[0]));
  Watched other(address_of(nodes_[1]));
  // A message gets across once the nodes know of each other.
  ASSERT_TRUE(link.until([&] { return other.link.send_text("probe") && !link.messages.empty(); }));
  nodes_[0].kill();
  ASSERT_TRUE(link.until([&] { return link.connects.size() == 2; }));
  EXPECT_EQ(link.connects[1].address(), nodes_[1].host());

  // The name is trusted only for the nodes that its own server told of.
  Watched by_number(nodes_[1].address("s?" + files.trust()));
  ASSERT_TRUE(by_number.gets_errors(1));
  EXPECT_TRUE(by_number.connects.empty());
}

}  // namespace
}  // namespace waybill::test
