// The quick ways of writing and reading give what the long ways give, for any text and any buffer.
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "codec/json/plan.hpp"
#include "codec/message.hpp"
#include "support/objects.hpp"
#include "text/text.hpp"

namespace waybill::test {
namespace {

enum class Grip : std::uint8_t { open, closed };

struct Corner {
  float x = 0;
  double y = 0;
};

struct Clamp {
  std::int32_t count = 0;
  bool on = false;
  std::string label;
  Corner a_corner_with_a_key_longer_than_one_step;
  std::array<Corner, 2> ends{};
  std::array<std::int8_t, 3> trim{};
  Grip grip = Grip::open;
  std::uint64_t serial = 0;
  std::optional<Corner> target;
  std::optional<std::string> owner;
  std::optional<std::uint32_t> count_limit;
  std::string note;
};

/// A naming policy has no stencil, and this one changes none of the keys above.
constexpr WriteOptions long_way{.naming = Naming::snake};

std::string random_text(std::mt19937& random) {
  static const std::vector<std::string> pieces{"a", "bc", "word ", "\"", "\\", "\n", "\x01", "é", "港の朝", "🤖", "힣"};
  std::string text;
  const std::size_t kinds = random() % 2 == 0 ? 3 : pieces.size();
  for (std::size_t count = random() % (random() % 8 == 0 ? 200 : 7); count > 0; --count)
    text += pieces[random() % kinds];
  return text;
}

Clamp random_clamp(std::mt19937& random) {
  const auto real = [&] { return random() % 40 == 0 ? std::numeric_limits<float>::infinity() : float(random()) / 7; };
  const auto maybe = [&](auto value) { return random() % 2 == 0 ? std::optional(value) : std::nullopt; };
  const auto small = [&] { return static_cast<std::int8_t>(random()); };
  return {static_cast<std::int32_t>(random()) >> (random() % 32),
          random() % 2 == 0,
          random_text(random),
          {real(), real()},
          {{{real(), -1}, {0, real()}}},
          {small(), small(), small()},
          static_cast<Grip>(random() % 3),
          std::uint64_t{random()} << (random() % 33),
          maybe(Corner{real(), 2}),
          maybe(random_text(random)),
          maybe(static_cast<std::uint32_t>(random())),
          random_text(random)};
}

TEST(Stencil, WritesWhatTheLongWayWritesIntoABufferOfAnySize) {
  ASSERT_FALSE(codec::plan_of(type_of<Clamp>()).stencil.steps.empty());
  std::mt19937 random(1);
  for (int round = 0; round < 600; ++round) {
    const Clamp clamp = random_clamp(random);
    const std::string expected = json(clamp, long_way);
    Buffer buffer;
    buffer.reserve(random() % 1500);
    ASSERT_EQ(to_json(clamp, buffer).value(), expected);
    const char* memory = buffer.data();
    ASSERT_EQ(to_json(clamp, buffer).value(), expected);
    ASSERT_EQ(buffer.data(), memory);
    ASSERT_TRUE(codec::append_message(detail::reference_to(clamp), buffer, {}));
    ASSERT_EQ(buffer.view(), concat(expected, R"({"Type":"Clamp","Body":)", expected, "}"));
    ASSERT_EQ(json(std::vector{clamp}), concat("[", expected, "]"));
    ASSERT_TRUE(travels_as(clamp, expected));
  }
}

TEST(Stencil, ReadsDamagedTextAsTheLongWayDoes) {
  std::mt19937 random(2);
  const auto outcome = [](const std::string& text) {
    const Result<Clamp> read = from_json<Clamp>(text);
    return read ? json(*read) : read.error().path() + ": " + read.error().reason();
  };
  for (int round = 0; round < 1500; ++round) {
    std::string text = json(random_clamp(random));
    constexpr std::string_view strays = "\"\\,:{}[] 019.-etn\xC3\x80";
    text.replace(2 + (random() % (text.size() - 2)), random() % 2, random() % 2, strays[random() % strays.size()]);
    // After a space, no key is where a step expects it.
    ASSERT_EQ(outcome(text), outcome("{ " + text.substr(1))) << text;
  }
}

TEST(Stencil, KeepsTheLimitOnNestingAndReportsFaultsWithTheirPath) {
  const std::string text = json(Clamp{});
  EXPECT_TRUE(from_json<Clamp>(text, {.max_depth = 3}));
  EXPECT_TRUE(fails(from_json<Clamp>(text, {.max_depth = 2}), ErrorCode::limit));
  EXPECT_TRUE(to_json(Clamp{}, {.max_depth = 3}));
  EXPECT_TRUE(fails(to_json(Clamp{}, {.max_depth = 2}), ErrorCode::limit));
  Clamp broken;
  broken.note = "\xFF";
  EXPECT_EQ(to_json(broken).error().path(), "note");
}

}  // namespace
}  // namespace waybill::test
