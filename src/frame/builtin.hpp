// The rules that Waybill itself provides.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "frame/rules.hpp"

namespace waybill {

/// A built-in rule as plain data.
struct Rule {
  enum class Kind : std::uint8_t { size, end, fixed, none, json, automatic };

  Kind kind = Kind::size;
  std::size_t size = 0;  ///< Of the header, or of a fixed frame.
  bool little_endian = false;
  std::string terminator{};

  bool operator==(const Rule&) const = default;
};

/// Fails for the name of a rule that a user added, too.
Result<Rule> parse_rule(std::string_view text);
std::string name_of(const Rule& rule);
SharedFraming make_framing(const Rule& rule);

inline std::size_t read_size_header(const char* header, std::size_t width, bool little_endian) noexcept {
  std::size_t size = 0;
  for (std::size_t i = 0; i < width; ++i) {
    size = size << 8 | static_cast<unsigned char>(header[little_endian ? width - 1 - i : i]);
  }
  return size;
}

/// `frame=json`, without the object.
Result<Framing::Cut> cut_json(std::string_view bytes, Framing::Search& search);

}  // namespace waybill
