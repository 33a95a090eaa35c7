#include "input/text_source.hpp"

#include <algorithm>

#include "text/encoding.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

std::string unit_of(char16_t value, std::size_t size, bool big_endian) {
  std::string bytes(size, '\0');
  bytes[0] = static_cast<char>(value & 0xFF);
  bytes[1] = static_cast<char>(value >> 8);
  if (big_endian) std::ranges::reverse(bytes);
  return bytes;
}

}  // namespace

Result<bool> TextSource::read_text(std::string& text) {
  for (const std::size_t before = text.size(); text.size() == before;) {
    if (all_read_) return false;
    const Result<std::string_view> bytes = read_bytes();
    if (!bytes) return bytes.error();
    all_read_ = bytes->empty();
    undecoded_ += *bytes;
    if (unit_size_ == 0 && !detect_encoding()) continue;
    if (const Result<void> decoded = decode(text); !decoded) return decoded.error();
  }
  return true;
}

/// By the byte order mark, which it removes, or else by the zeros in the first character. False if it needs more bytes.
bool TextSource::detect_encoding() {
  const std::string_view start = std::string_view(undecoded_).substr(0, 4);
  // clang 19 optimises find_first_of with these bytes into a test that never matches.
  const auto may_be_wide = [](unsigned char c) { return c == 0 || c == 0xEF || c >= 0xFE; };
  const bool doubtful = std::ranges::any_of(start.substr(0, 2), may_be_wide);
  if (!all_read_ && start != "\n" && start.size() < (doubtful ? 4U : 2U)) return false;
  unit_size_ = 1;
  if (start.starts_with("\xEF\xBB\xBF")) {
    undecoded_.erase(0, 3);
    return true;
  }
  for (const std::size_t size : {4U, 2U}) {
    for (const bool big_endian : {false, true}) {
      if (start.size() < size) continue;
      const auto low = static_cast<unsigned char>(start[big_endian ? size - 1 : 0]);
      const bool marked = start.starts_with(unit_of(0xFEFF, size, big_endian));
      if (!marked && (low == 0 || !start.starts_with(unit_of(low, size, big_endian)))) continue;
      unit_size_ = size;
      big_endian_ = big_endian;
      undecoded_.erase(0, marked ? size : 0);
      return true;
    }
  }
  return true;
}

Result<void> TextSource::decode(std::string& text) {
  if (unit_size_ == 1) {
    append_lines(text, undecoded_);
    undecoded_.clear();
    return {};
  }
  std::size_t whole = undecoded_.size() - (all_read_ ? 0 : undecoded_.size() % unit_size_);
  const bool half_a_pair =
      !all_read_ && unit_size_ == 2 && whole != 0 && (undecoded_[whole - (big_endian_ ? 2 : 1)] & 0xFC) == 0xD8;
  if (half_a_pair) whole -= 2;
  // Each piece is given a mark, and then a space, so that nothing in it can pass for part of the mark.
  const std::string piece = concat(unit_of(0xFEFF, unit_size_, big_endian_), unit_of(' ', unit_size_, big_endian_),
                                   std::string_view(undecoded_).substr(0, whole));
  undecoded_.erase(0, whole);
  std::string storage;
  const Result<std::string_view> utf8 = as_utf8(piece, storage);
  if (!utf8) return Error(utf8.error().code(), utf8.error().reason(), {source_});
  append_lines(text, utf8->substr(1));
  return {};
}

void TextSource::append_lines(std::string& text, std::string_view piece) {
  while (!piece.empty()) {
    if (std::exchange(after_return_, false) && piece.front() == '\n') piece.remove_prefix(1);
    const std::size_t end = piece.find('\r');
    text += piece.substr(0, end);
    if (end == std::string_view::npos) return;
    text += '\n';
    after_return_ = true;
    piece.remove_prefix(end + 1);
  }
}

}  // namespace waybill::cli
