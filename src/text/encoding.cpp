#include "text/encoding.hpp"

#include <array>
#include <cstddef>

#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill {
namespace {

using namespace std::string_view_literals;

struct Encoding {
  std::size_t unit_size = 1;
  bool big_endian = false;
  std::string_view mark{};
};

// UTF-32 comes first: its little-endian mark starts with UTF-16's.
constexpr std::array marked_encodings{
    Encoding{1, false, "\xEF\xBB\xBF"sv}, Encoding{4, false, "\xFF\xFE\0\0"sv}, Encoding{4, true, "\0\0\xFE\xFF"sv},
    Encoding{2, false, "\xFF\xFE"sv},     Encoding{2, true, "\xFE\xFF"sv},
};

Encoding encoding_of(std::string_view bytes) noexcept {
  for (const Encoding& encoding : marked_encodings) {
    if (bytes.starts_with(encoding.mark)) return encoding;
  }
  if (bytes.size() < 2 || (bytes[0] != 0 && bytes[1] != 0)) return {};
  if (bytes[0] == 0) {
    if (bytes[1] != 0) return {2, true};
    return bytes.size() >= 4 && bytes[2] == 0 && bytes[3] != 0 ? Encoding{4, true} : Encoding{};
  }
  // One character and trailing NULs mean the same in every little-endian encoding.
  if (bytes.find_first_not_of('\0', 1) == std::string_view::npos) return {};
  return {bytes.substr(2).starts_with("\0\0"sv) ? 4U : 2U, false};
}

char32_t take_unit(std::string_view& bytes, const Encoding& encoding) noexcept {
  char32_t unit = 0;
  for (std::size_t i = 0; i < encoding.unit_size; ++i) {
    unit = (unit << 8) | static_cast<unsigned char>(bytes[encoding.big_endian ? i : encoding.unit_size - 1 - i]);
  }
  bytes.remove_prefix(encoding.unit_size);
  return unit;
}

char32_t take_character(std::string_view& bytes, const Encoding& encoding) noexcept {
  const char32_t unit = take_unit(bytes, encoding);
  if (encoding.unit_size == 2 && is_high_surrogate(unit) && bytes.size() >= 2) {
    const char32_t low = take_unit(bytes, encoding);
    return is_low_surrogate(low) ? join_surrogates(unit, low) : invalid_code_point;
  }
  return unit > 0x10FFFF || is_high_surrogate(unit) || is_low_surrogate(unit) ? invalid_code_point : unit;
}

Place place_after(std::string_view text) {
  Place place{.line = 1, .column = 1};
  for (char32_t before = 0; !text.empty();) {
    const char32_t c = take_code_point(text);
    if (c == '\r' || (c == '\n' && before != '\r')) ++place.line;
    place.column = c == '\r' || c == '\n' ? 1 : place.column + 1;
    before = c;
  }
  return place;
}

Result<std::string_view> convert(std::string_view bytes, const Encoding& encoding, std::string& storage) {
  const auto refuse = [&](std::string_view cause) {
    return Error(ErrorCode::encoding, concat("the text is UTF-", encoding.unit_size * 8, ", but ", cause),
                 place_after(storage));
  };
  storage.clear();
  storage.reserve(bytes.size() / encoding.unit_size);
  while (bytes.size() >= encoding.unit_size) {
    const char32_t c = take_character(bytes, encoding);
    if (c < 0x80) {
      storage += static_cast<char>(c);
    } else if (c != invalid_code_point) {
      append_utf8(storage, c);
    } else {
      return refuse(encoding.unit_size == 2 ? "holds half of a surrogate pair" : "holds a value that is no character");
    }
  }
  // A sender that ends every text with a one-byte NUL leaves a zero over. In big-endian text it may start a character.
  if (!bytes.empty() && (encoding.big_endian || bytes != "\0"sv)) return refuse("ends in the middle of a character");
  return std::string_view(storage);
}

}  // namespace

Result<std::string_view> as_utf8(std::string_view bytes, std::string& storage) {
  const Encoding encoding = encoding_of(bytes);
  bytes.remove_prefix(encoding.mark.size());
  if (encoding.unit_size == 1) return bytes;
  return convert(bytes, encoding, storage);
}

}  // namespace waybill
