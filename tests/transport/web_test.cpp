// WebSocket and TLS, against ourselves and against programs that share no code with us.
#include "support/programs.hpp"
#include "text/utf8.hpp"

namespace waybill::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using Texts = std::vector<std::string>;

Program python(Texts words) {
  words[0] = WAYBILL_PEERS + words[0];
  words.insert(words.begin(), WAYBILL_PYTHON);
  return Program(std::move(words));
}

void echo_in_kind(Link& link) {
  link.on_message([&link](const Delivery& delivery) {
    const bool text = is_utf8(string_of(delivery.bytes()));
    EXPECT_TRUE(succeeds(text ? link.send_text(delivery.text()) : link.send_bytes(delivery.bytes())));
  });
}

/// The first error of a client that cannot connect.
Result<void> attempt(const std::string& address) {
  Watched client(address);
  EXPECT_TRUE(client.until([&] { return !client.errors.empty() || !client.connects.empty(); }));
  return client.connects.empty() && !client.errors.empty() ? client.errors.front() : Result<void>();
}

void serves_python(const std::string& address, const Texts& trust) {
  Watched server(address + "protocol=v3,v2&header=X-Robot:arm&ping=10ms");
  echo_in_kind(server.link);
  Texts words = {"ws_peer.py", "client", server.client_address()};
  words.insert(words.end(), trust.begin(), trust.end());
  EXPECT_TRUE(python(words).succeeds({&server.link}));
  ASSERT_TRUE(server.until([&] { return !server.disconnects.empty(); }));
  EXPECT_EQ(server.error_text(), "");
}

void talks_to_python(Program server, const std::string& scheme, const std::string& options) {
  Watched client(scheme + "://me:secret@127.0.0.1:" + server.port_after("port") +
                 "/a/b?protocol=v1,v2&header=X-Robot:%20arm&query=id=7" + options);
  ASSERT_TRUE(succeeds(client.link.send_text("é")));
  ASSERT_TRUE(succeeds(client.link.send_bytes(bytes_of("abc"))));
  ASSERT_TRUE(client.gets(3));
  EXPECT_EQ(client.messages, (Texts{"/a/b?id=7 v2 arm Basic bWU6c2VjcmV0", "str of 1", "bytes of 3"}));
  EXPECT_TRUE(succeeds(client.link.close(patience)));
  EXPECT_TRUE(server.succeeds());
}

TEST(WebSocket, ServesPython) { serves_python("ws-listen://127.0.0.1:0/robot?", {}); }

TEST(WebSocket, TalksToPython) { talks_to_python(python({"ws_peer.py", "server"}), "ws", ""); }

TEST(WebSocket, UsesBinaryFramesWhenToldToOrUnderASizeHeader) {
  for (const auto& [options, seen] : {std::pair{"binary=1", "bytes of 2"},
                                      {"frame=size1", "bytes of 3"},
                                      {"frame=size1&binary=0", "str of 3"},
                                      {"frame=lf", "str of 3"}}) {
    Program server = python({"ws_peer.py", "server"});
    Watched client("ws://127.0.0.1:" + server.port_after("port") + "?" + options);
    ASSERT_TRUE(succeeds(client.link.send_text("{}")));
    EXPECT_TRUE(server.prints(seen, {&client.link})) << options;
  }
}

TEST(WebSocket, RefusesForeignOriginsUnlessAllowed) {
  Watched server("ws-listen://127.0.0.1:0?origin=https://app.example/");
  Program origins =
      python({"ws_peer.py", "handshake", server.client_address(), "http://localhost:3000", "http://[::1]:80",
              "127.0.0.1", "https://app.example", "http://app.example", "https://evil.example", "null",
              "http://127.0.0.1.evil.example", "http://localhost.evil.example", "http://192.0.2.1"});
  ASSERT_TRUE(origins.succeeds());
  EXPECT_EQ(origins.output(), "101 101 101 101 403 403 403 403 403 403 ");
  ASSERT_TRUE(server.gets_errors(1));
  EXPECT_TRUE(says(server.errors[0], ErrorCode::connection, {"foreign origin \"http://app.example\"", "origin="}));

  Watched open_to_all("ws-listen://127.0.0.1:0?origin=*");
  EXPECT_TRUE(python({"ws_peer.py", "handshake", open_to_all.client_address(), "null"}).prints("101"));
}

TEST(WebSocket, RefusesASiteWhoseNameLeadsHere) {
  Watched server("ws-listen://127.0.0.1:0");
  EXPECT_TRUE(fails(attempt(server.client_address("?header=Host:evil.example&header=Origin:http://evil.example")),
                    ErrorCode::connection, {"403"}));
}

TEST(WebSocket, ServesABrowserButNotItsForeignPages) {
  SKIP_WITHOUT_PROGRAM("chromium");
  Watched server("ws-listen://127.0.0.1:0");
  Program pages = python({"page_server.py", server.client_address()});
  const Scratch profile;
  const Program browser(browser_command(profile.path(), "http://127.0.0.1:" + pages.port_after("port")));

  ASSERT_TRUE(server.gets(1)) << browser.output();
  ASSERT_TRUE(server.gets_errors(1));
  EXPECT_TRUE(says(server.errors[0], ErrorCode::connection, {"foreign origin \"http://foreign.test:"}));
  ASSERT_TRUE(succeeds(server.link.send_json(R"({"Speed":2.5})")));
  ASSERT_TRUE(succeeds(server.link.send_bytes(bytes_of("\1\2\xff"))));
  ASSERT_TRUE(server.until([&] { return !server.disconnects.empty(); }));
  EXPECT_EQ(server.messages, (Texts{R"({"Hello":"é😀","Protocol":"robot"})", "text 2.5", "\xff\2\1"}));
  EXPECT_EQ(server.connects.size(), 1U);
}

TEST(WebSocket, SaysWhatToAddForUnrealWhichSendsTheHostThatItDialledAsItsOrigin) {
  constexpr std::string_view as_unreal = "?header=Host:studio-pc&header=Origin:studio-pc";
  Watched server("ws-listen://127.0.0.1:0");
  EXPECT_TRUE(fails(attempt(server.client_address(as_unreal)), ErrorCode::connection, {"403"}));
  ASSERT_TRUE(server.gets_errors(1));
  EXPECT_TRUE(says(server.errors[0], ErrorCode::connection, {"Unreal", "add origin=studio-pc to the address"}));
  Watched told("ws-listen://127.0.0.1:0?origin=studio-pc");
  const Watched client(told.client_address(as_unreal));
  EXPECT_TRUE(told.until([&] { return !told.connects.empty(); }));
}

TEST(WebSocket, RefusesASizeRuleTowardsUnreal) {
  EXPECT_TRUE(fails(open("ws-listen://127.0.0.1:0?dialect=unreal&envelope=always&frame=size4"),
                    ErrorCode::invalid_argument, {"Size Body", "Nodivision"}));
  EXPECT_TRUE(succeeds(open("ws-listen://127.0.0.1:0?dialect=unreal&envelope=always&frame=end:FEFF")));
}

TEST(WebSocket, SaysWhyAHandshakeFails) {
  Watched server("ws-listen://127.0.0.1:0/robot?protocol=v2");
  const std::string port = std::to_string(server.link.port());
  EXPECT_TRUE(fails(attempt("ws://127.0.0.1:" + port + "/other"), ErrorCode::connection, {"404"}));
  EXPECT_TRUE(fails(attempt(server.client_address("?protocol=v1")), ErrorCode::connection, {"400"}));
  for (const auto& [bytes, words] : {std::pair{"\0\0\0\2{}"s, "not HTTP"}, {"GET / HTTP/1.1\r\n\r\n"s, "web page"}}) {
    Watched stranger("tcp://127.0.0.1:" + port + "?frame=none");
    ASSERT_TRUE(succeeds(stranger.link.send_bytes(bytes_of(bytes))));
    const std::string_view expected = words;
    EXPECT_TRUE(server.until([&] { return server.error_text().find(expected) != std::string::npos; }));
  }
  EXPECT_TRUE(server.connects.empty());
}

TEST(WebSocket, DropsOnlyThePeerThatPassesTheLimit) {
  Watched server("ws-listen://127.0.0.1:0?max_message=1KiB");
  Watched greedy(server.client_address());
  ASSERT_TRUE(succeeds(greedy.link.send_text(std::string(1 << 20, 'x'))));
  ASSERT_TRUE(server.gets_errors(1));
  EXPECT_TRUE(says(server.errors[0], ErrorCode::limit, {"max_message"}));
  Watched modest(server.client_address());
  ASSERT_TRUE(succeeds(modest.link.send_text("fine")));
  ASSERT_TRUE(server.gets(1));
  EXPECT_EQ(server.messages, Texts{"fine"});
}

TEST(WebSocket, KeepsSecretsAndLineBreaksOutOfHeaders) {
  for (const char* header : {"Token%20hunter2", "A:hunter2%0D%0AB:c", ":hunter2"}) {
    const Result<Link> link = open("ws://127.0.0.1:1?header="s + header);
    ASSERT_TRUE(fails(link, ErrorCode::invalid_argument, {"NAME:VALUE"}));
    EXPECT_EQ(link.error().message().find("hunter2"), std::string::npos);
  }
}

#if WAYBILL_HAS_TLS

class Tls : public testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_PROGRAM("openssl");
    files_.emplace();
  }
  [[nodiscard]] std::string listener(const std::string& name = "server") const {
    return "tls-listen://127.0.0.1:0?" + files_->identity(name);
  }

  std::optional<Certificates> files_;
};

TEST_F(Tls, CarriesWebSocketBothWaysWithPython) {
  serves_python("wss-listen://127.0.0.1:0?" + files_->identity("server") + "&", {files_->pem("ca")});
  talks_to_python(python({"ws_peer.py", "server", files_->pem("server"), files_->key("server")}), "wss",
                  "&" + files_->trust());
}

TEST_F(Tls, ServesOpensslsClient) {
  files_->make("client", "ca");
  for (const char* version : {"-tls1_2", "-tls1_3"}) {
    Watched server(listener() + "&frame=lf&" + files_->trust());
    echo_in_kind(server.link);
    Program client({"openssl", "s_client", "-connect", "127.0.0.1:" + std::to_string(server.link.port()), version,
                    "-CAfile", files_->pem("ca"), "-verify_return_error", "-cert", files_->pem("client"), "-key",
                    files_->key("client")});
    client.type("{\"a\":1}\n");
    EXPECT_TRUE(client.prints("{\"a\":1}\n", {&server.link}));
    client.end_input();
    EXPECT_TRUE(client.succeeds({&server.link}));
    ASSERT_TRUE(server.until([&] { return !server.disconnects.empty(); }));
    EXPECT_EQ(server.error_text(), "");
  }
}

TEST_F(Tls, TalksToOpensslsServer) {
  files_->make("client", "ca");
  for (const char* tickets : {"2", "0"}) {
    Program server({"openssl", "s_server", "-accept", "127.0.0.1:0", "-cert", files_->pem("server"), "-key",
                    files_->key("server"), "-CAfile", files_->pem("ca"), "-Verify", "1", "-verify_return_error",
                    "-num_tickets", tickets});
    Watched client("tls://localhost:" + server.port_after("ACCEPT") + "?frame=lf&" + files_->trust() + "&" +
                   files_->identity("client"));
    ASSERT_TRUE(succeeds(client.link.send_text("{\"a\":1}")));
    ASSERT_TRUE(server.prints("{\"a\":1}\n"));
    server.type("[2]\n");
    ASSERT_TRUE(client.gets(1));
    EXPECT_EQ(client.messages, Texts{"[2]"});
    EXPECT_TRUE(succeeds(client.link.close(patience)));
    EXPECT_TRUE(server.prints("DONE"));
  }
}

TEST_F(Tls, ChecksTheIssuerAndTheHostByDefault) {
  files_->make("elsewhere", "ca", "DNS:robot.example");
  Watched server(listener("elsewhere"));
  const std::string trusting = server.client_address("?" + files_->trust());
  EXPECT_TRUE(fails(attempt(server.client_address()), ErrorCode::connection, {"not trusted", "ca="}));
  EXPECT_TRUE(fails(attempt(trusting), ErrorCode::connection, {"not for the host 127.0.0.1"}));
  EXPECT_TRUE(fails(attempt(trusting + "&server_name=other.example"), ErrorCode::connection, {"other.example"}));
  EXPECT_TRUE(succeeds(attempt(trusting + "&server_name=robot.example")));
  EXPECT_TRUE(succeeds(attempt(server.client_address("?verify=0"))));
}

TEST_F(Tls, RefusesAClientWithoutAGoodCertificateBeforeAnythingCountsAsSent) {
  files_->make("stranger", "");
  Watched server(listener() + "&" + files_->trust());
  for (const std::string& identity : {""s, "&" + files_->identity("stranger")}) {
    Watched client(server.client_address("?" + files_->trust() + identity));
    ASSERT_TRUE(succeeds(client.link.send_text("let me in")));
    ASSERT_TRUE(client.gets_errors(1));
    EXPECT_TRUE(says(client.errors[0], ErrorCode::connection, {"certificate"}));
    EXPECT_FALSE(client.link.close(0s));
  }
  ASSERT_TRUE(server.gets_errors(2));
  EXPECT_TRUE(server.connects.empty());
}

TEST_F(Tls, NamesAPeerWithoutTls) {
  Watched server(listener());
  Watched plain("tcp://127.0.0.1:" + std::to_string(server.link.port()));
  ASSERT_TRUE(succeeds(plain.link.send_text("{\"plain\":true}")));
  ASSERT_TRUE(server.gets_errors(1));
  EXPECT_TRUE(says(server.errors[0], ErrorCode::connection, {"does not use TLS"}));
}

TEST_F(Tls, ChecksItsFilesAtOnceAndShowsNoSecret) {
  const std::string start = "tls-listen://127.0.0.1:0?cert=" + files_->pem("server") + "&key=";
  EXPECT_TRUE(fails(open("tls-listen://127.0.0.1:0"), ErrorCode::invalid_argument, {"cert=FILE"}));
  EXPECT_TRUE(
      fails(open("tls://127.0.0.1:1?ca=absent.pem"), ErrorCode::invalid_argument, {"absent.pem", "No such file"}));
  EXPECT_TRUE(fails(open(start + files_->key("ca")), ErrorCode::invalid_argument, {"key="}));

  ASSERT_TRUE(Program({"openssl", "pkey", "-in", files_->key("server"), "-aes128", "-passout", "pass:hunter1", "-out",
                       files_->key("locked")})
                  .succeeds());
  EXPECT_TRUE(succeeds(open(start + files_->key("locked") + "&key_password=hunter1")));
  const Result<Link> wrong = open(start + files_->key("locked") + "&key_password=hunter2");
  ASSERT_TRUE(fails(wrong, ErrorCode::invalid_argument, {"key_password="}));
  EXPECT_EQ(wrong.error().message().find("hunter2"), std::string::npos);
}

#else

TEST(Tls, SaysThatItIsNotBuilt) {
  EXPECT_TRUE(fails(open("tls://127.0.0.1:1"), ErrorCode::unsupported, {"WAYBILL_TLS"}));
  EXPECT_TRUE(fails(open("wss-listen://127.0.0.1:0"), ErrorCode::unsupported, {"WAYBILL_TLS"}));
}

#endif

}  // namespace
}  // namespace waybill::test
