#include <random>

#include <gtest/gtest.h>

#include "frame/advice.hpp"
#include "frame/wires.hpp"
#include "support/results.hpp"

namespace waybill::test {
namespace {

using namespace std::string_literals;

const Messages& samples() {
  static const Messages messages = {R"({"a":1})", R"([{"b":"}\"{\\"},[]])", R"("text")",
                                    R"({"long":")" + std::string(100, 'x') + "\"}", "{}"};
  return messages;
}

Result<void> try_frame(std::string_view name, std::string_view message) {
  Buffer out;
  out.append("earlier");
  Result<void> framed = append_frame(*rule(name), out, message);
  EXPECT_TRUE(framed || out.view() == "earlier");
  return framed;
}

class EveryFraming : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Rules, EveryFraming,
                         testing::Values("size1", "size2", "size3", "size4", "size2le", "size3le", "size4le", "lf",
                                         "crlf", "nul", "end:feff", "end:7e7e21", "fixed:128", "json"));

TEST_P(EveryFraming, KeepsItsName) { EXPECT_EQ(rule(GetParam())->name(), GetParam()); }

TEST_P(EveryFraming, SurvivesASplitAtAnyByte) {
  const std::string wire = frame_all(GetParam(), samples());
  for (std::size_t cut = 0; cut <= wire.size(); ++cut) {
    Receiver receiver(GetParam());
    EXPECT_EQ(receiver.read(wire.substr(0, cut)).read(wire.substr(cut)).texts(), samples()) << cut;
    EXPECT_TRUE(succeeds(receiver.end().outcome()));
  }
  EXPECT_EQ(Receiver(GetParam()).trickle(wire).texts(), samples());
}

TEST_P(EveryFraming, SurvivesReadsOfAnySizeAndStoppingEarly) {
  Messages sent;
  for (int i = 0; i < 400; ++i) sent.push_back(samples()[i % 5]);
  const std::string wire = frame_all(GetParam(), sent);
  std::mt19937 random(7);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same reads on every run
  Receiver receiver(GetParam());
  for (std::size_t at = 0; at < wire.size();) {
    std::string buffer = wire.substr(at, random() % 900);
    at += buffer.size();
    receiver.deframer.feed(buffer);
    for (auto most = random() % 30; most > 0; --most) {
      if (const auto message = receiver.deframer.next().value()) receiver.messages.emplace_back(*message);
    }
    receiver.deframer.keep();
    buffer.assign(buffer.size(), '#');
  }
  EXPECT_EQ(receiver.end().texts(), sent);
}

TEST_P(EveryFraming, GivesWholeFramesAtOnceAndInPlace) {
  const std::string wire = frame_all(GetParam(), {"[1]", "[2]", "[3]", "[4]"});
  const std::size_t frame = wire.size() / 4;
  Receiver receiver(GetParam());
  EXPECT_EQ(receiver.read(wire.substr(0, frame * 5 / 2)).messages.size(), 2U);
  EXPECT_EQ(receiver.deframer.held(), wire.substr(frame * 2, frame / 2));

  receiver.deframer.feed(std::string_view(wire).substr(frame * 5 / 2));
  EXPECT_EQ(without_trailing_nuls(receiver.deframer.next()->value_or("")), "[3]");
  EXPECT_EQ(receiver.deframer.next()->value_or("").data(), wire.data() + wire.find("[4]"));
  EXPECT_TRUE(receiver.deframer.held().empty());
}

TEST_P(EveryFraming, ReportsAStreamThatEndsInsideAFrame) {
  const std::string wire = frame_all(GetParam(), {"[1]", "[2,3]"});
  Receiver receiver(GetParam());
  EXPECT_EQ(receiver.read(wire.substr(0, wire.size() - 1)).end().texts(), Messages{"[1]"});
  EXPECT_TRUE(fails(receiver.outcome(), ErrorCode::frame, {"ended inside a frame"}));
}

TEST_P(EveryFraming, LosesOnlyThePacketThatWasCut) {
  const std::string wire = frame_all(GetParam(), {"[1,2]"});
  Receiver receiver(GetParam());
  EXPECT_EQ(receiver.packet(wire.substr(0, wire.size() - 1)).packet(wire + wire).texts(), (Messages{"[1,2]", "[1,2]"}));
  EXPECT_EQ(receiver.errors.size(), 1U);
}

TEST_P(EveryFraming, RefusesAMessageOverTheLimit) {
  EXPECT_TRUE(fails(Receiver(GetParam(), 64).read(frame_all(GetParam(), {samples()[3]})).outcome(), ErrorCode::limit,
                    {"max_message", "64 bytes"}));
}

TEST(Framing, WritesHeadersInTheirByteOrder) {
  const std::string body(258, 'x');
  EXPECT_EQ(frame_all("size3", {body}), "\0\1\2"s + body);
  EXPECT_EQ(frame_all("size4le", {body}), "\2\1\0\0"s + body);
  EXPECT_EQ(frame_all("fixed:4", {"ab"}), "ab\0\0"s);
  EXPECT_EQ(frame_all("auto", {"a"}), "\0\0\0\1a"s);
}

TEST(Framing, CarriesEmptyMessages) {
  for (const char* name : {"size1", "size4", "crlf", "nul"}) {
    EXPECT_EQ(Receiver(name).read(frame_all(name, {"", "a", ""})).messages, (Messages{"", "a", ""}));
  }
  EXPECT_EQ(Receiver("none").packet("").packet("a").read("").messages, (Messages{"", "a"}));
}

TEST(Framing, RefusesWhatWouldNotArriveWhole) {
  EXPECT_TRUE(succeeds(try_frame("size1", std::string(255, 'x'))));
  EXPECT_TRUE(fails(try_frame("size1", std::string(300, 'x')), ErrorCode::frame, {"300 bytes", "size1", "255"}));
  EXPECT_TRUE(fails(try_frame("size2le", std::string(65536, 'x')), ErrorCode::frame));
  EXPECT_TRUE(fails(try_frame("fixed:4", "12345"), ErrorCode::frame, {"fixed:4"}));
  EXPECT_TRUE(fails(try_frame("crlf", "a\r\nb"), ErrorCode::frame, {"terminator", "at byte 1"}));
  EXPECT_TRUE(succeeds(try_frame("crlf", "a\r")));
  EXPECT_TRUE(fails(try_frame("end:6161", "ba"), ErrorCode::frame));
  for (const char* text : {"", "{", "{} {}", "\"a", "\x01"})
    EXPECT_TRUE(fails(try_frame("json", text), ErrorCode::frame));
  EXPECT_TRUE(succeeds(try_frame("json", "{\r\n}\0"s)));
}

TEST(Framing, StopsAPeerThatNeverEndsItsFrame) {
  Receiver receiver("lf", 1000);
  receiver.read(std::string(3000, 'x')).read(std::string(3000, 'x'));
  EXPECT_TRUE(fails(receiver.outcome(), ErrorCode::limit, {"no end of a frame", "max_message"}));
}

TEST(Framing, ResumesItsSearchInALargeMessage) {
  const std::string large = "[\"" + std::string(200'000, 'x') + "\"]";
  for (const char* name : {"crlf", "json", "size4"}) {
    EXPECT_EQ(Receiver(name).trickle(frame_all(name, {large})).messages, Messages{large});
  }
}

TEST(JsonFraming, CutsValuesInAnyLayout) {
  const std::string wire =
      "\xEF\xBB\xBF{\r\n\t\"a\":\r\n{\r\n}\r\n}\0\0 1 true\n// a \"note\n[1, /* ] */ nan,]\"s\"-2.5"s;
  const Messages values = {"{\r\n\t\"a\":\r\n{\r\n}\r\n}", "1", "true", "[1, /* ] */ nan,]", "\"s\"", "-2.5"};
  EXPECT_EQ(Receiver("json").read(wire).end().messages, values);
  EXPECT_EQ(Receiver("json").trickle(wire).end().messages, values);
  EXPECT_EQ(Receiver("json").read(frame_all("json", {"1", "2"})).messages, (Messages{"1", "2"}));
}

TEST(JsonFraming, FindsTheValueAfterABrokenOne) {
  for (const std::string& broken : {"{\"a\":1\n"s, "{\"a\":\"cut\n"s, "{\"a\":[\0"s, "not json at all\n"s, "{bad}"s}) {
    Receiver receiver("json");
    receiver.trickle(broken + "{\"b\":2}");
    ASSERT_EQ(receiver.messages.size(), 2U) << broken;
    EXPECT_EQ(receiver.messages[1], "{\"b\":2}");
  }
}

TEST(FrameNames, AreCheckedWithSuggestions) {
  EXPECT_TRUE(fails(parse_framing("jsno"), ErrorCode::invalid_argument, {"did you mean \"json\"?", "fixed:N"}));
  for (const char* name : {"", "size5", "size", "end:", "end:0", "end:zz", "fixed", "fixed:0", "fixed:1x", "lf:1"}) {
    EXPECT_TRUE(fails(parse_framing(name), ErrorCode::invalid_argument)) << name;
  }
  EXPECT_EQ(rule("end:0D0A")->name(), "crlf");
  EXPECT_EQ(rule("size2be")->name(), "size2");
}

class Bracketed : public Framing {
 public:
  [[nodiscard]] std::string name() const override { return "bracketed"; }
  [[nodiscard]] std::size_t header_size() const noexcept override { return 1; }
  Result<void> seal(Buffer& out, std::size_t start) const override {
    out.data()[start] = '<';
    out.append(">");
    return {};
  }
  Result<Cut> cut(std::string_view bytes, Search& /*search*/) const override {
    const std::size_t end = bytes.find('>');
    return end == std::string_view::npos ? Cut{} : Cut{end + 1, 1, end - 1};
  }
};

TEST(FrameNames, IncludeThoseAdded) {
  const auto factory = [](std::string_view) -> Result<SharedFraming> { return std::make_shared<Bracketed>(); };
  ASSERT_TRUE(succeeds(register_framing("bracketed", factory)));
  EXPECT_EQ(frame_all("bracketed", {"a", "b"}), "<a><b>");
  EXPECT_EQ(Receiver("bracketed").trickle("<a><bc>").messages, (Messages{"a", "bc"}));
  EXPECT_TRUE(fails(Receiver("bracketed").read(">").outcome(), ErrorCode::limit));
  EXPECT_TRUE(fails(parse_framing("braketed"), ErrorCode::invalid_argument, {"did you mean \"bracketed\""}));
  EXPECT_TRUE(fails(register_framing("size4", factory), ErrorCode::invalid_argument, {"built-in"}));
}

TEST(WrongRule, IsNamedForJsonWithoutAHeader) {
  EXPECT_EQ(Receiver("size4").read(R"({"Items":[1]})").outcome().error().reason(),
            "announced a message of 2065844596 bytes (limit: max_message, 64 MiB). "
            "It starts with {\"It, so it is probably JSON without a size header: try frame=json.");
  EXPECT_TRUE(fails(Receiver("size4").trickle(R"({"Items":[1]})").outcome(), ErrorCode::limit, {"frame=json"}));
}

TEST(WrongRule, IsNamedWhateverTheTwoRules) {
  const auto complaint = [](const char* ours, const std::string& wire) {
    return Receiver(ours).read(wire).end().outcome();
  };
  const Messages sent = {samples()[3]};
  EXPECT_TRUE(fails(complaint("size4", frame_all("size4le", sent)), ErrorCode::limit, {"frame=size4le"}));
  EXPECT_TRUE(fails(complaint("size4le", frame_all("size4", sent)), ErrorCode::limit, {"frame=size4."}));
  EXPECT_TRUE(fails(complaint("size4", frame_all("size2", sent)), ErrorCode::frame, {"frame=size2."}));
  EXPECT_TRUE(fails(complaint("size4", frame_all("crlf", sent)), ErrorCode::limit, {"frame=crlf"}));
  EXPECT_TRUE(fails(complaint("size2", frame_all("fixed:128", sent)), ErrorCode::frame, {"frame=fixed:128"}));
  EXPECT_TRUE(fails(complaint("crlf", frame_all("size4", sent)), ErrorCode::frame, {"frame=size4."}));
  EXPECT_TRUE(fails(complaint("json", frame_all("size4", sent)), ErrorCode::frame, {"frame=size4."}));
  EXPECT_TRUE(fails(complaint("size4", "hello\n"), ErrorCode::limit, {"frame=lf"}));
  EXPECT_TRUE(fails(complaint("size4", "GET / HTTP/1.1\r\n"), ErrorCode::limit, {"HTTP", "ws-listen"}));
  EXPECT_TRUE(fails(complaint("size4", "\x16\x03\x01\x02\x05"), ErrorCode::limit, {"TLS"}));
}

TEST(WrongRule, IsNamedForEachLineOfPrettyJsonAndForNothingElse) {
  Receiver receiver("crlf");
  receiver.read("{\r\n\t\"a\": 1\r\n}\0\r\n"s);
  ASSERT_EQ(receiver.messages.size(), 3U);
  for (const std::string& line : receiver.messages) {
    EXPECT_NE(advice_on_message(*rule("crlf"), line).find("pretty JSON, cut up at each CR LF"), std::string::npos);
  }
  EXPECT_EQ(advice_on_message(*rule("crlf"), "{\"a\":}"), "");
  EXPECT_EQ(advice_on_message(*rule("size4"), "{"), "");
  EXPECT_NE(advice_on_message(*rule("fixed:4"), "{\"ab").find("cut it short"), std::string::npos);
}

TEST(PacketRule, IsThePluginsSetting) {
  EXPECT_EQ(plugin_packet_rule("size2le"), "Size and Body (Size Length 2, Little endian)");
  EXPECT_EQ(plugin_packet_rule("crlf"), "Terminate (bytes 0d 0a)");
  EXPECT_EQ(plugin_packet_rule("fixed:128"), "Fixed Length (Fixed Size 128)");
  EXPECT_EQ(plugin_packet_rule("json"), "No Division");
}

}  // namespace
}  // namespace waybill::test
