// Compression, quantities, and what may lie between JSON documents.
#include <chrono>
#include <random>
#include <string>

#include <waybill/core/files.hpp>

#include "core/compression.hpp"
#include "support/results.hpp"
#include "text/json/lexical.hpp"
#include "text/quantities.hpp"

namespace waybill {
namespace {

using namespace std::literals;
using test::fails;
using test::succeeds;

/// Longer than a piece, and compressible.
std::string sample(std::size_t size) {
  std::mt19937 random(7);
  std::string text;
  while (text.size() < size) text += static_cast<char>('a' + (random() % 4));
  return text;
}

Result<std::string> unpacked_in_pieces(std::string_view bytes, std::size_t piece_size) {
  Unpacker unpacker(
      [&]() -> Result<std::string_view> {
        const std::string_view piece = bytes.substr(0, piece_size);
        bytes.remove_prefix(piece.size());
        return piece;
      },
      "pipe");
  for (std::string all;;) {
    const Result<std::string_view> piece = unpacker.read();
    if (!piece) return piece.error();
    if (piece->empty()) return all;
    all += *piece;
  }
}

class EveryCompression : public testing::TestWithParam<Compression> {
 protected:
  void SetUp() override {
    if (has_compression(GetParam())) return;
    Buffer out;
    EXPECT_TRUE(fails(compress(GetParam(), "a", out), ErrorCode::unsupported, {"-DWAYBILL_"}));
    GTEST_SKIP() << "this build lacks the library";
  }

  static std::string packed(std::string_view bytes) {
    Buffer out;
    compress(GetParam(), bytes, out).value();
    return std::string(out.view());
  }
};

TEST_P(EveryCompression, GivesBackFramesThatFollowOneAnother) {
  const std::string text = sample(200'000);
  const std::string frames = packed(text) + packed("") + packed("end");
  EXPECT_EQ(compression_of(frames), GetParam());
  Buffer out;
  out.append("kept");
  ASSERT_TRUE(succeeds(decompress(GetParam(), frames, out, text.size() + 3)));
  EXPECT_TRUE(out.view() == "kept" + text + "end");
  for (const std::size_t piece_size : {1U, 1000U, 1'000'000U}) {
    EXPECT_TRUE(unpacked_in_pieces(frames, piece_size).value() == text + "end") << piece_size;
  }
}

TEST_P(EveryCompression, StopsAtTheLimit) {
  Buffer out;
  EXPECT_TRUE(fails(decompress(GetParam(), packed(std::string(4'000'000, ' ')), out, 1024), ErrorCode::limit,
                    {"once unpacked", "1 KiB", "max_file"}));
  EXPECT_LT(out.capacity(), 10'000U);
  EXPECT_TRUE(fails(decompress(GetParam(), packed("12345"), out, 4), ErrorCode::limit));
}

TEST_P(EveryCompression, NoticesACutOrAChangeAtAnyByte) {
  const std::string text = sample(300);
  const std::string frame = packed(text);
  for (std::size_t at = 4; at < frame.size(); ++at) {
    EXPECT_TRUE(fails(unpacked_in_pieces(frame.substr(0, at), 7), ErrorCode::encoding, {"pipe: ", "cut short"})) << at;
    std::string changed = frame;
    changed[at] ^= 0x10;
    Buffer out;
    EXPECT_TRUE(!decompress(GetParam(), changed, out, 1'000'000) || out.view() == text) << at;
  }
  EXPECT_TRUE(fails(unpacked_in_pieces(frame + "something else", 7), ErrorCode::encoding, {"cannot be unpacked"}));
}

INSTANTIATE_TEST_SUITE_P(, EveryCompression, testing::Values(Compression::gzip, Compression::zstd, Compression::lz4));

TEST(Unpacker, PassesOtherBytesOnAsTheyAre) {
  for (const std::string_view bytes : {""sv, "("sv, "P*M"sv, "\x1F{}"sv, "(\xB5/x and more"sv, "{}\n[]"sv}) {
    for (const std::size_t piece_size : {1U, 100U}) EXPECT_EQ(unpacked_in_pieces(bytes, piece_size).value(), bytes);
  }
}

TEST(Quantities, TakeTheirUnitsInAnyCase) {
  EXPECT_EQ(parse_duration("500us"), 500us);
  EXPECT_EQ(parse_duration("0.25"), 250ms);
  EXPECT_EQ(parse_duration("1.5 S"), 1500ms);
  EXPECT_GT(parse_duration("1e30"), 99 * 365 * 24h);
  EXPECT_EQ(parse_size("1.5 kib"), 1536U);
  EXPECT_EQ(parse_number("30hz", "Hz"), 30.0);
  for (const std::string_view text : {"", "s", "-1", "nan", "inf", "1,5", "5 KB", "1s2"}) {
    EXPECT_FALSE(parse_duration(text) || parse_size(text) || parse_number(text) || parse_count(text)) << text;
  }
}

TEST(Lexical, AStringEndsAtItsFirstUnescapedQuote) {
  EXPECT_EQ(json::string_length(R"("a\"b\\" "c")"), 8U);
  EXPECT_EQ(json::string_length(R"("\\\")"), 5U);
  EXPECT_EQ(json::string_length(R"("",)"), 2U);
}

TEST(Lexical, AStreamFindsTheSameGapWhereverItIsCut) {
  for (const std::string_view gap :
       {"\u202F"sv, "\uFEFF"sv, "~~~json"sv, "```` json title=\"a\""sv, "```"sv, "\x1E"sv}) {
    const std::string text = std::string(gap) + "\n{}";
    for (std::size_t size = 0; size <= text.size(); ++size) {
      const std::string_view start = std::string_view(text).substr(0, size);
      EXPECT_TRUE(json::gap_is_unfinished(start) || json::gap_length(start) == gap.size()) << start;
    }
    EXPECT_FALSE(json::gap_is_unfinished(text)) << gap;
  }
}

TEST(Lexical, AFenceNeverSwallowsADocument) {
  for (const std::string_view text : {"```true```\n", "```5\n```", "```\"a\"\n```", "```{}\n```"}) {
    EXPECT_EQ(json::next_document(text, 0), 3U) << text;
  }
}

}  // namespace
}  // namespace waybill
