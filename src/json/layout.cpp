#include "json/layout.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "json/writer.hpp"
#include "text/utf8.hpp"

namespace waybill::json {
namespace {

/// Goes through the compact text once to measure and once to write.
template <bool Writing>
class Arranger {
 public:
  Arranger(const Layout& layout, char* out) noexcept : layout_(layout), out_(out) {}

  std::size_t arrange(std::string_view text) {
    for (const char *at = text.data(), *end = at + text.size(); at != end;) {
      const char* after = end_of_token(text.data(), at, end);
      if (layout_.style == Layout::Style::pretty) space_prettily(*at);
      if (layout_.style == Layout::Style::unreal) space_as_unreal(*at);
      if (*at == '"' && layout_.ascii) {
        emit_as_ascii({at, after});
      } else {
        emit({at, after});
      }
      if (*at == '{' || *at == '[') ++depth_;
      before_last_ = std::exchange(last_, *at);
      at = after;
    }
    return size_;
  }

 private:
  static bool is_punctuation(char c) noexcept { return c == ',' || c == ':' || (c | 0x20) == '{' || (c | 0x20) == '}'; }
  /// A number, boolean or null.
  static bool is_short(char first) noexcept { return first != '"' && !is_punctuation(first); }

  static const char* end_of_token(const char* begin, const char* at, const char* end) noexcept {
    if (is_punctuation(*at)) return at + 1;
    if (*at != '"') return std::find_if(at, end, is_punctuation);
    for (at = find_special(begin, at + 1, end); *at != '"';) at = find_special(begin, at + (*at == '\\' ? 2 : 1), end);
    return at + 1;
  }

  void space_prettily(char next) {
    const bool opened = last_ == '{' || last_ == '[';
    if (next == '}' || next == ']') {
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
    if (next == '}' || next == ']') {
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
      char escape[12];
      if (c < 0x80) {
        emit({first, 1});
      } else if (c < 0x10000) {
        emit({escape, put_unit_escape(escape, c)});
      } else {
        emit({escape, put_unit_escape(put_unit_escape(escape, high_surrogate_of(c)), low_surrogate_of(c))});
      }
    }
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

}  // namespace waybill::json
