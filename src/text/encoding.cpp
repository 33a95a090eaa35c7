#include "text/encoding.hpp"

#include <array>
#include <cstddef>

// A user's program may hold another version of RapidJSON.
#define RAPIDJSON_NAMESPACE waybill_rapidjson
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

#include "text/bytes.hpp"
#include "text/lines.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill {
namespace {

namespace rapidjson = waybill_rapidjson;
using UnitStream = rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>;

/// How many bytes RapidJSON looks at.
constexpr std::size_t telling_bytes = 4;

std::size_t unit_size_of(rapidjson::UTFType type) noexcept {
  if (type == rapidjson::kUTF8) return 1;
  return type == rapidjson::kUTF16LE || type == rapidjson::kUTF16BE ? 2 : 4;
}

/// Removes the mark, if there is one.
rapidjson::UTFType take_encoding(std::string_view& bytes) {
  // A file may hold nothing but its mark.
  std::array<char, 2 * telling_bytes> start{};
  start.fill(' ');
  bytes.copy(start.data(), telling_bytes);
  rapidjson::MemoryStream memory(start.data(), start.size());
  const UnitStream units(memory);
  bytes.remove_prefix(units.Tell() - unit_size_of(units.GetType()));
  return units.GetType();
}

/// Moves the whole characters of `bytes`, which are UTF-16 or UTF-32, to `text`.
Result<void> move_characters(std::string_view& bytes, rapidjson::UTFType type, bool last, std::string& text) {
  const std::size_t unit = unit_size_of(type);
  const auto refuse = [unit](std::string_view cause) {
    return Error(ErrorCode::encoding, concat("the text is UTF-", unit * 8, ", but ", cause));
  };
  // The stream is made before it has bytes, or it would look for an encoding in the middle of a text.
  rapidjson::MemoryStream memory(bytes.data(), 0);
  UnitStream units(memory, type);
  memory = rapidjson::MemoryStream(bytes.data(), bytes.size());
  units.Take();

  for (;;) {
    const std::size_t size = is_high_surrogate(units.Peek()) ? 4 : unit;
    if (bytes.size() < size) break;
    unsigned c = 0;
    if (!rapidjson::AutoUTF<unsigned>::Decode(units, &c) || is_high_surrogate(c) || is_low_surrogate(c)) {
      return refuse(unit == 2 ? "holds half of a surrogate pair" : "holds a value that is no character");
    }
    append_utf8(text, c);
    bytes.remove_prefix(size);
  }
  // A sender may end a text with one-byte NULs. In big-endian text a zero may start a character instead.
  const bool padded =
      (type == rapidjson::kUTF16LE || type == rapidjson::kUTF32LE) && without_trailing_nuls(bytes).empty();
  if (last && !bytes.empty() && !padded) return refuse("ends in the middle of a character");
  return {};
}

}  // namespace

Result<std::string_view> as_utf8(std::string_view bytes, std::string& storage) {
  const rapidjson::UTFType type = take_encoding(bytes);
  if (type == rapidjson::kUTF8) return bytes;
  storage.clear();
  storage.reserve(bytes.size() / unit_size_of(type));
  const Result<void> moved = move_characters(bytes, type, true, storage);
  if (!moved) return Error(moved.error().code(), moved.error().reason(), LineCounter().place_after(storage));
  return std::string_view(storage);
}

Result<void> TextDecoder::append(std::string& text, std::string_view bytes) {
  const bool last = bytes.empty();
  if (!held_.empty()) bytes = held_ += bytes;
  if (!type_) {
    // A short line that someone has typed must not wait for the next.
    const bool typed = bytes.size() < telling_bytes && (bytes.size() > 1 || bytes == "\n") && is_plain_text(bytes);
    if (last || typed || bytes.size() >= telling_bytes) type_ = take_encoding(bytes);
  }
  Result<void> moved;
  if (type_ == rapidjson::kUTF8) {
    text += bytes;
    bytes = {};
  } else if (type_) {
    moved = move_characters(bytes, static_cast<rapidjson::UTFType>(*type_), last, text);
  }
  held_ = std::string(bytes);
  return moved;
}

}  // namespace waybill
