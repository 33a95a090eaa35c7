// What a text reads as, in a form that one comparison can check.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <gtest/gtest.h>

#include <waybill/json.hpp>

namespace waybill::test {

inline std::string text_or_message(const Result<std::string>& text) { return text ? *text : text.error().message(); }

/// The compact JSON of what `text` reads as, or the error's message.
template <class T>
std::string read_as(std::string_view text, const ReadOptions& options = {}) {
  const Result<T> read = from_json<T>(text, options);
  return read ? text_or_message(to_json(*read)) : read.error().message();
}

using ReadAs = std::string (*)(std::string_view, const ReadOptions&);
/// Texts, each with what `read_as` gives for it.
using Readings = std::initializer_list<std::pair<std::string_view, std::string_view>>;

inline void expect_readings(ReadAs read, Readings readings, const ReadOptions& options = {}) {
  for (const auto& [text, expected] : readings) EXPECT_EQ(read(text, options), expected) << text;
}

inline void expect_all_read_as(ReadAs read, std::string_view clean, std::initializer_list<std::string_view> texts) {
  for (const std::string_view text : texts) EXPECT_EQ(read(text, {}), clean) << text;
}

/// Each text is refused with a message that holds the words beside it.
inline void expect_refusals(ReadAs read, Readings refusals, const ReadOptions& options = {}) {
  for (const auto& [text, words] : refusals) {
    const std::string message = read(text, options);
    const bool placed = message.find(": ") != std::string::npos && message[0] >= '1' && message[0] <= '9';
    EXPECT_TRUE(placed && message.find(words) != std::string::npos) << text << "\ngave: " << message;
  }
}

}  // namespace waybill::test
