// Patterns through RE2, respelled where its syntax or meaning differs from JavaScript's.
#include <re2/re2.h>

#include <algorithm>
#include <string>
#include <utility>

#include "schema/validate/pattern.hpp"
#include "text/text.hpp"

namespace waybill::schema {
namespace {

// Each ends in a range, so that a hyphen after it is only a hyphen.
constexpr std::string_view spaces =
    R"(\x20\xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}\x09-\x0D)";
constexpr std::string_view all_but_spaces =
    R"(\x00-\x08\x0E-\x1F\x21-\x9F\xA1-\x{167F}\x{1681}-\x{1FFF}\x{200B}-\x{2027}\x{202A}-\x{202E}\x{2030}-\x{205E})"
    R"(\x{2060}-\x{2FFF}\x{3001}-\x{FEFE}\x{FF00}-\x{10FFFF})";

constexpr std::pair<std::string_view, std::string_view> short_categories[] = {{"Letter", "L"},
                                                                              {"Lowercase_Letter", "Ll"},
                                                                              {"Uppercase_Letter", "Lu"},
                                                                              {"Mark", "M"},
                                                                              {"Number", "N"},
                                                                              {"Decimal_Number", "Nd"},
                                                                              {"digit", "Nd"},
                                                                              {"Symbol", "S"},
                                                                              {"Punctuation", "P"},
                                                                              {"Separator", "Z"},
                                                                              {"Control", "Cc"}};

class Respelling {
 public:
  explicit Respelling(std::string_view pattern) : rest_(pattern) {
    while (!rest_.empty()) {
      if (take("\\")) {
        escape();
      } else if (in_set_) {
        in_set_ = !rest_.starts_with(']');
        text += take("[") ? "\\[" : take_front(1);
      } else {
        outside_set();
      }
    }
  }

  std::string text;
  bool refers_back = false;

 private:
  bool take(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  std::string_view take_front(std::size_t count) {
    const std::string_view front = rest_.substr(0, count);
    rest_.remove_prefix(front.size());
    return front;
  }

  void outside_set() {
    if (take("[]")) {
      text += R"([^\x00-\x{10FFFF}])";
    } else if (take("[^]")) {
      text += R"([\x00-\x{10FFFF}])";
    } else if (take(".")) {
      text += R"([^\n\r\x{2028}\x{2029}])";
    } else if (!rest_.starts_with("(?<=") && !rest_.starts_with("(?<!") && take("(?<")) {
      take_front(rest_.find('>'));
      text += take(">") ? "(" : "(?<";
    } else {
      in_set_ = rest_.starts_with('[');
      text += take_front(1);
    }
  }

  void escape() {
    const char c = rest_.empty() ? '\0' : rest_.front();
    refers_back = refers_back || (is_digit(c) && c != '0');
    if (take("s") || take("S")) {
      text += concat(in_set_ ? "" : "[", c == 's' ? spaces : all_but_spaces, in_set_ ? "" : "]");
    } else if (in_set_ && take("b")) {
      text += "\\x08";
    } else if (rest_.size() > 1 && is_letter(rest_[1]) && take("c")) {
      add_code_point(take_front(1)[0] % 32);
    } else if (take("u{")) {
      text += "\\x{";
    } else if (take("p{") || take("P{")) {
      add_property(c);
    } else if (const int unit = unit_at(0); unit >= 0) {
      const int low = unit / 0x400 == 0x36 && rest_.substr(5).starts_with('\\') ? unit_at(6) : -1;
      const bool is_pair = low / 0x400 == 0x37;
      take_front(is_pair ? 11 : 5);
      add_code_point(is_pair ? 0x10000 + (unit % 0x400 * 0x400) + (low % 0x400) : unit);
    } else {
      text += concat(static_cast<unsigned char>(c) < 0x80 ? "\\" : "", take_front(1));
    }
  }

  /// The value of `uXXXX`, or -1.
  [[nodiscard]] int unit_at(std::size_t offset) const {
    if (rest_.size() < offset + 5 || rest_[offset] != 'u') return -1;
    int unit = 0;
    for (const char digit : rest_.substr(offset + 1, 4)) {
      if (hex_value(digit) < 0) return -1;
      unit = (16 * unit) + hex_value(digit);
    }
    return unit;
  }

  void add_code_point(int code) {
    text += "\\x{";
    for (int shift = 20; shift >= 0; shift -= 4) text += "0123456789ABCDEF"[(code >> shift) % 16];
    text += '}';
  }

  void add_property(char letter) {
    for (const std::string_view prefix : {"General_Category=", "gc=", "Script=", "sc="}) take(prefix);
    std::string_view name = take_front(rest_.find('}'));
    for (const auto& [whole, abbreviation] : short_categories) {
      if (name == whole) name = abbreviation;
    }
    text += concat('\\', letter, '{', name);
  }

  std::string_view rest_;
  bool in_set_ = false;
};

struct Re2Pattern final : Pattern {
  Re2Pattern(const std::string& text, const re2::RE2::Options& options) : expression(text, options) {}

  [[nodiscard]] bool is_found_in(std::string_view text) const override {
    return re2::RE2::PartialMatch({text.data(), text.size()}, expression);
  }

  re2::RE2 expression;
};

}  // namespace

Result<std::unique_ptr<const Pattern>> Pattern::compile(std::string_view text, std::size_t& room) {
  if (room == 0) return Error(ErrorCode::limit, "the schema's patterns are too large together");
  const Respelling respelled(text);
  if (respelled.refers_back) return Error(ErrorCode::unsupported, "a backreference cannot be matched in linear time");
  re2::RE2::Options options;
  options.set_log_errors(false);
  options.set_never_capture(true);
  auto pattern = std::make_unique<Re2Pattern>(respelled.text, options);
  const re2::RE2& expression = pattern->expression;
  // Finding that one is too large is as much work as compiling the largest.
  const bool too_large = expression.error_code() == re2::RE2::ErrorPatternTooLarge;
  room -= std::min(room,
                   too_large ? room_for_patterns / 8 : static_cast<std::size_t>(std::max(expression.ProgramSize(), 0)));
  if (!expression.ok()) {
    return Error(ErrorCode::unsupported, concat("RE2 cannot take it (", shortened(expression.error(), 80), ")"));
  }
  return std::unique_ptr<const Pattern>(std::move(pattern));
}

}  // namespace waybill::schema
