#include "text/json/layout.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "text/json/lexical.hpp"
#include "text/utf8.hpp"

namespace waybill::json {
namespace {

/// Goes through the compact text once to measure and once to write.
template <bool Writing>
class Arranger {
 public:
  Arranger(const Layout& layout, char* out) noexcept : layout_(layout), out_(out) {}

  std::size_t arrange(std::string_view text) {
    while (!text.empty()) {
      const char first = text.front();
      const std::string_view token = text.substr(0, is_punctuation(first) ? 1 : token_length(text));
      if (layout_.style == Layout::Style::pretty) space_prettily(first);
      if (layout_.style == Layout::Style::unreal) space_as_unreal(first);
      if (first == '"' && layout_.ascii) {
        emit_as_ascii(token);
      } else {
        emit(token);
      }
      if (opens_container(first)) ++depth_;
      before_last_ = std::exchange(last_, first);
      text.remove_prefix(token.size());
    }
    return size_;
  }

 private:
  /// A number, boolean or null.
  static bool is_short(char first) noexcept { return first != '"' && !is_punctuation(first); }

  void space_prettily(char next) {
    const bool opened = opens_container(last_);
    if (closes_container(next)) {
      --depth_;
      if (!opened) new_line();
    } else if (opened || last_ == ',') {
      new_line();
    } else if (last_ == ':') {
      emit(" ");
    }
  }

  void space_as_unreal(char next) {
    if (last_ == '\0' || next == ',' || next == ':') return;
    bool own_line = true;
    if (closes_container(next)) {
      --depth_;
      if (last_ == '[') return;
      own_line = next == '}' || !is_short(last_);
    } else if (last_ == ':') {
      own_line = next == '{';
    } else if (is_short(next)) {
      own_line = last_ != '[' && !is_short(before_last_);
    }
    if (own_line) {
      new_line();
    } else {
      emit(" ");
    }
  }

  void new_line() {
    emit(layout_.crlf ? "\r\n" : "\n");
    const bool tabs = layout_.style == Layout::Style::unreal;
    const std::size_t width = tabs ? depth_ : 2 * depth_;
    if constexpr (Writing) std::memset(out_ + size_, tabs ? '\t' : ' ', width);
    size_ += width;
  }

  void emit(std::string_view text) {
    if constexpr (Writing) std::memcpy(out_ + size_, text.data(), text.size());
    size_ += text.size();
  }

  void emit_as_ascii(std::string_view text) {
    while (!text.empty()) {
      const char* first = text.data();
      const char32_t c = take_code_point(text);
      if (c < 0x80) {
        emit({first, 1});
      } else if (c < 0x10000) {
        emit_escape(c);
      } else {
        emit_escape(high_surrogate_of(c));
        emit_escape(low_surrogate_of(c));
      }
    }
  }

  void emit_escape(char32_t unit) {
    char escape[unit_escape_length];
    emit({escape, put_unit_escape(escape, unit)});
  }

  Layout layout_;
  char* out_;
  std::size_t size_ = 0;
  std::size_t depth_ = 0;
  /// The first bytes of the last two tokens.
  char last_ = '\0';
  char before_last_ = '\0';
};

bool is_ascii(std::string_view text) noexcept {
  unsigned char all = 0;
  for (const char c : text) all |= static_cast<unsigned char>(c);
  return all < 0x80;
}

/// The length of the valid compact value that `text` starts with.
std::size_t value_length(std::string_view text) noexcept {
  std::size_t length = 0;
  std::size_t depth = 0;
  do {
    if (opens_container(text[length])) ++depth;
    if (closes_container(text[length])) --depth;
    length += token_length(text.substr(length));
  } while (depth != 0);
  return length;
}

}  // namespace

void lay_out(Buffer& buffer, std::size_t start, const Layout& layout) {
  if (layout.style == Layout::Style::compact && (!layout.ascii || is_ascii(buffer.view().substr(start)))) return;
  const std::size_t compact = buffer.size() - start;
  const std::size_t arranged = Arranger<false>(layout, nullptr).arrange(buffer.view().substr(start));
  buffer.resize(start + compact + arranged);
  char* first = buffer.data() + start;
  Arranger<true>(layout, first + compact).arrange({first, compact});
  std::memmove(first, first + compact, arranged);
  buffer.resize(start + arranged);
}

void break_into_lines(Buffer& array, bool crlf) {
  Buffer lines;
  lines.reserve(array.size());
  // Each element has a comma or the closing bracket after it.
  for (std::string_view rest = array.view().substr(1); rest.size() > 1;) {
    const std::size_t length = value_length(rest);
    lines.append(rest.substr(0, length));
    lines.append(crlf ? "\r\n" : "\n");
    rest.remove_prefix(length + 1);
  }
  array.swap(lines);
}

std::string_view lone_inner_array(std::string_view array) noexcept {
  const std::string_view inside = array.substr(1, array.size() - 2);
  return inside.starts_with('[') && value_length(inside) == inside.size() ? inside : std::string_view();
}

}  // namespace waybill::json
