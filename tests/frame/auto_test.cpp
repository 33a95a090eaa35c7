#include <set>

#include <gtest/gtest.h>

#include "frame/wires.hpp"
#include "support/results.hpp"

namespace waybill::test {
namespace {

using namespace std::string_literals;

/// JSON of exactly this many bytes, from 2 up.
std::string json_of_size(std::size_t size, char opener = '{') {
  if (opener == '[') return "[" + std::string(size - 2, '1') + "]";
  return size < 8 ? "{" + std::string(size - 2, ' ') + "}" : R"({"k":")" + std::string(size - 8, 'x') + "\"}";
}

/// Small sizes, and those whose header holds a bracket, a quote or white space, or reads the same backwards.
std::set<std::size_t> awkward_sizes(std::size_t width) {
  std::set<std::size_t> sizes;
  for (std::size_t size = 3; size < (width == 1 ? 256 : 260); ++size) sizes.insert(size);
  if (width == 1) return sizes;
  for (const std::size_t high : {'\n', '\r', ' ', '"', '[', ']', '{', '}'}) {
    for (const std::size_t low : {'\0', '\n', ' ', '"', '[', ']', '{', '}'}) sizes.insert(high << 8 | low);
  }
  if (width > 2) sizes.insert({0x10000, 0x10001, 0x10100, 0x1007B});
  return sizes;
}

class AutoWithHeader : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Rules, AutoWithHeader,
                         testing::Values("size1", "size2", "size2le", "size3", "size3le", "size4", "size4le"));

TEST_P(AutoWithHeader, IsRightForEverySize) {
  for (const std::size_t size : awkward_sizes(GetParam()[4] - '0')) {
    const std::string plain = json_of_size(size, size % 3 == 0 ? '[' : '{');
    for (const std::string& first : {plain, json_of_size(size - 1) + '\0'}) {
      const std::string lone = frame_all(GetParam(), {first});
      const std::string second = frame_all(GetParam(), {json_of_size(size % 2 == 0 ? 44 : 93)});
      const std::size_t tail = std::max<std::size_t>(lone.size(), 12) - 6;
      const std::string wire = lone + second;

      Receiver trickled("auto");
      trickled.trickle(wire.substr(0, 6)).read(wire.substr(6, tail - 6)).trickle(wire.substr(tail));
      ASSERT_EQ(trickled.messages.size(), 2U) << size;
      ASSERT_EQ(trickled.messages[0], first) << size;
      ASSERT_EQ(trickled.answers_in(), GetParam()) << size;
      ASSERT_EQ(Receiver("auto").read(lone).silence().messages, Messages{first}) << size;
    }
  }
}

TEST_P(AutoWithHeader, NeedsNoPauseForAnOrdinaryLoneMessageOrAnyPacket) {
  const std::string pretty = "{\r\n\t\"a\": 1\r\n}\0"s;
  EXPECT_EQ(Receiver("auto").trickle(frame_all(GetParam(), {pretty})).messages, Messages{pretty});
  for (const std::size_t size : {32, 91, 123}) {
    EXPECT_EQ(Receiver("auto").packet(frame_all(GetParam(), {json_of_size(size)})).messages,
              Messages{json_of_size(size)});
  }
}

class AutoWithoutHeader : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Rules, AutoWithoutHeader,
                         testing::Values("json", "lf", "crlf", "nul", "end:feff", "end:454e44", "end:0d0a0d0a",
                                         "fixed:128"));

TEST_P(AutoWithoutHeader, IsRightHoweverTheBytesAreSplit) {
  const std::string array = "[" + json_of_size(91) + ",{}]";
  for (const std::string& first : {"{}"s, "[]"s, "[[1]]"s, R"({"{":"["})"s, json_of_size(120), array}) {
    const Messages sent = {first, json_of_size(30), json_of_size(9, '[')};
    const std::string wire = frame_all(GetParam(), sent);
    for (std::size_t cut = 0; cut <= wire.size(); ++cut) {
      Receiver receiver("auto");
      ASSERT_EQ(receiver.read(wire.substr(0, cut)).read(wire.substr(cut)).messages, sent) << cut;
      ASSERT_EQ(receiver.answers_in(), GetParam()) << first << " cut at " << cut;
      ASSERT_TRUE(succeeds(receiver.end().outcome()));
    }
  }
}

TEST_P(AutoWithoutHeader, GivesALoneMessageAndKnowsTheRuleToAnswerIn) {
  for (const std::string& message : {"{}"s, json_of_size(20)}) {
    const std::string wire = frame_all(GetParam(), {message});
    Receiver stream("auto");
    EXPECT_EQ(stream.trickle(wire).silence().messages, Messages{message});
    EXPECT_EQ(stream.answers_in(), GetParam());
    Receiver packets("auto");
    EXPECT_EQ(packets.packet(wire).packet(wire).messages, (Messages{message, message}));
    EXPECT_EQ(packets.answers_in(), GetParam());
  }
}

TEST_P(AutoWithoutHeader, LosesNothingToAPauseAtAnyByte) {
  const Messages sent = {json_of_size(20), json_of_size(30), json_of_size(9)};
  const std::string wire = frame_all(GetParam(), sent);
  for (std::size_t cut = 0; cut <= wire.size(); ++cut) {
    Receiver receiver("auto");
    ASSERT_EQ(receiver.read(wire.substr(0, cut)).silence().read(wire.substr(cut)).messages, sent) << cut;
    ASSERT_EQ(receiver.answers_in(), GetParam()) << cut;
  }
}

TEST(Auto, TakesThePluginsPrettyJsonAndItsNul) {
  const std::string pretty = "{\r\n\t\"a\":\r\n\t{\r\n\t}\r\n}";
  for (const auto& [ending, name] : {std::pair{"\0\r\n"s, "crlf"}, {"\0"s, "nul"}, {"\0\xfe\xff"s, "end:feff"}}) {
    Receiver receiver("auto");
    const std::string frame = pretty + ending;
    EXPECT_EQ(receiver.trickle(frame + frame).messages, (Messages{pretty, pretty}));
    EXPECT_EQ(receiver.answers_in(), name);
  }
  EXPECT_EQ(Receiver("auto").read("{}\n{\n \"a\": 1\n}\n").silence().messages, (Messages{"{}", "{\n \"a\": 1\n}"}));
}

TEST(Auto, FindsAFixedSizeThatTheFirstMessageFills) {
  for (const std::size_t first : {31, 32}) {
    Receiver receiver("auto");
    EXPECT_EQ(receiver.trickle(frame_all("fixed:32", {json_of_size(first), json_of_size(10)})).messages.size(), 2U);
    EXPECT_EQ(receiver.answers_in(), "fixed:32");
  }
}

TEST(Auto, TakesLeadingWhiteSpace) {
  for (const char* start : {" ", "\n", "\r\n", "\xEF\xBB\xBF"}) {
    for (std::size_t size = 2; size < 40; ++size) {
      const std::string line = json_of_size(size) + "\n";
      EXPECT_EQ(Receiver("auto").trickle(start + line + line).silence().messages, Messages(2, json_of_size(size)));
    }
  }
}

TEST(Auto, LosesOnlyAMessageThatIsNotJson) {
  for (const char* name : {"size4", "lf", "crlf"}) {
    for (const Messages& sent : {Messages{"{bad", "[1]", "[2]"}, {"hello there", "[1]"}, {"[1,2]", "{\"a\":", "[2]"}}) {
      Receiver receiver("auto");
      ASSERT_EQ(receiver.trickle(frame_all(name, sent)).silence().messages.size(), sent.size())
          << name << ' ' << sent[0];
      EXPECT_EQ(receiver.messages.back(), sent.back());
      EXPECT_EQ(receiver.answers_in(), name);
    }
  }
}

TEST(Auto, SaysWhenItFindsNoRule) {
  Receiver receiver("auto");
  EXPECT_TRUE(fails(receiver.packet("\x01\x02\x03\x04\x05").outcome(), ErrorCode::frame, {"auto", "01 02 03 04 05"}));
  EXPECT_FALSE(receiver.deframer.recognised());
  EXPECT_EQ(receiver.packet(frame_all("size2", {"[1]"})).messages, Messages{"[1]"});
  EXPECT_TRUE(receiver.deframer.recognised());
  EXPECT_TRUE(fails(Receiver("auto").read("GET / HTTP/1.1\r\n").outcome(), ErrorCode::frame, {"HTTP"}));
}

}  // namespace
}  // namespace waybill::test
