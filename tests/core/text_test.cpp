#include "text/text.hpp"

#include <array>

#include <gtest/gtest.h>

#include "text/utf8.hpp"

namespace waybill {
namespace {

TEST(Text, SuggestsOnlyANearMiss) {
  const std::array<std::string_view, 3> gears{"Drive", "Park", "x"};
  EXPECT_EQ(nearest("Prak", gears), "Park");
  EXPECT_EQ(nearest("Reverse", gears), "");
  EXPECT_EQ(nearest("y", gears), "");
  EXPECT_EQ(listed(gears, "or"), "Drive, Park or x");
}

TEST(Text, ShortensBetweenCharacters) {
  std::string text;
  for (int i = 0; i < 100; ++i) text += "語";
  for (std::size_t most = 10; most < 20; ++most) EXPECT_TRUE(is_utf8(shortened(text, most)));
}

TEST(Text, NamesSizesInWholeUnits) {
  EXPECT_EQ(size_text(64 << 20), "64 MiB");
  EXPECT_EQ(size_text(1500), "1500 bytes");
}

TEST(Utf8, TakesBackEveryCharacter) {
  for (char32_t c = 0; c <= 0x10FFFF; c += c < 0x11000 ? 1 : 255) {
    std::string text;
    append_utf8(text, c);
    std::string_view rest = text;
    ASSERT_EQ(take_code_point(rest), is_high_surrogate(c) || is_low_surrogate(c) ? invalid_code_point : c);
  }
}

TEST(Utf8, RefusesOverlongAndCutSequences) {
  for (const char* bad : {"\xC0\xAF", "\xE0\x9F\xBF", "\xF0\x8F\xBF\xBF", "\xF4\x90\x80\x80", "\xE3\x81", "\x80"}) {
    EXPECT_EQ(find_invalid_utf8(concat("0123456789", bad)), 10U);
  }
}

}  // namespace
}  // namespace waybill
