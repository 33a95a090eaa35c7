#include "unreal/headers/tokens.hpp"

#include <algorithm>
#include <array>

#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill::unreal {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Which branch of each open #if is read: the first, unless Unreal Header Tool takes its condition for false.
class Branches {
 public:
  void follow(std::string_view directive, std::string_view condition) {
    const bool is_false = directive == "ifdef" ? false : is_never_true(condition);
    if (directive == "if" || directive == "ifdef" || directive == "ifndef") {
      open_.push_back({state(), false, State::read});
    } else if (open_.empty() || (directive != "elif" && directive != "else")) {
      if (directive == "endif" && !open_.empty()) open_.pop_back();
      return;
    }
    Branch& branch = open_.back();
    if (branch.outer != State::read) {
      branch.state = branch.outer;
    } else if (is_false) {
      branch.state = State::dead;
    } else {
      branch.state = std::exchange(branch.taken, true) ? State::passed_over : State::read;
    }
  }

  enum class State : std::uint8_t { read, passed_over, dead };
  [[nodiscard]] State state() const { return open_.empty() ? State::read : open_.back().state; }

 private:
  struct Branch {
    State outer;
    bool taken;
    State state;
  };

  static bool is_never_true(std::string_view condition) {
    std::string bare(condition.substr(0, condition.find('/')));
    std::erase_if(bare, [](char c) { return is_space(c) || c == '(' || c == ')'; });
    return bare == "0" || bare == "false" || bare == "CPP" || bare == "!WITH_EDITOR" || bare == "!WITH_EDITORONLY_DATA";
  }

  std::vector<Branch> open_;
};

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view text) : text_(text) {}

  TokenizedHeader run() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (static_cast<unsigned char>(c) <= ' ' || c == '\\') {
        advance_to(at_ + 1);
      } else if (starts("\xC2\xA0") || starts("\xEF\xBB\xBF") || starts("\xE3\x80\x80")) {
        at_ += c == '\xC2' ? 2 : 3;
      } else if (starts("//") || starts("/*")) {
        read_comment();
      } else if (c == '#') {
        read_directive();
      } else {
        read_token();
      }
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool starts(std::string_view prefix) const { return text_.substr(at_).starts_with(prefix); }
  [[nodiscard]] char peek(std::size_t place) const { return place < text_.size() ? text_[place] : '\n'; }
  [[nodiscard]] bool ends_line(std::size_t place) const { return peek(place) == '\n' || peek(place) == '\r'; }

  void advance_to(std::size_t end) {
    for (end = std::min(end, text_.size()); at_ < end; ++at_) {
      if (text_[at_] == '\n' || (text_[at_] == '\r' && peek(at_ + 1) != '\n')) ++line_;
    }
  }

  /// The place after the character at `place`, or after what it escapes, which may be a line break.
  [[nodiscard]] std::size_t step(std::size_t place) const {
    if (text_[place] != '\\') return place + 1;
    return place + (text_.substr(place).starts_with("\\\r\n") ? 3 : 2);
  }

  [[nodiscard]] std::size_t end_of_comment(std::size_t start) const {
    if (text_[start + 1] == '*') return std::min(text_.find("*/", start + 2), text_.size()) + 2;
    // A backslash does not go on to the next line here: in Shift JIS, it ends some letters.
    return std::min(text_.find_first_of("\r\n", start), text_.size());
  }

  [[nodiscard]] std::size_t end_of_quoted(std::size_t start) const {
    std::size_t end = start + 1;
    while (!ends_line(end) && text_[end] != text_[start]) end = step(end);
    return ends_line(end) ? end : end + 1;
  }

  [[nodiscard]] std::size_t end_of_raw_string(std::size_t start) const {
    const std::size_t length = text_.substr(start + 1, 17).find('(');
    if (length == nowhere) return end_of_quoted(start);
    const std::string closing = concat(")", text_.substr(start + 1, length), "\"");
    return std::min(text_.find(closing, start), text_.size()) + closing.size();
  }

  [[nodiscard]] std::size_t end_of_word(std::size_t end) const {
    while (is_identifier_byte(peek(end))) ++end;
    return end;
  }

  [[nodiscard]] std::size_t end_of_number() const {
    const bool is_hexadecimal = to_lower(peek(at_ + 1)) == 'x';
    for (std::size_t end = at_ + 1;; ++end) {
      const char c = peek(end);
      const bool is_sign = (c == '+' || c == '-') && to_lower(text_[end - 1]) == 'e' && !is_hexadecimal;
      if (!is_identifier_byte(c) && c != '.' && c != '\'' && !is_sign) return end;
    }
  }

  void read_comment() {
    const std::size_t start = at_;
    const bool trails = !found_.tokens.empty() && found_.tokens.back().line == line_;
    const bool continues = comment_start_ != nowhere && line_ <= comment_line_ + 1 && text_[start + 1] == '/' &&
                           text_[comment_start_ + 1] == '/';
    advance_to(end_of_comment(start));
    if (trails) {
      found_.tokens.back().trailing_comment = text_.substr(start, at_ - start);
      return;
    }
    if (!continues) comment_start_ = start;
    comment_end_ = at_;
    comment_line_ = line_;
  }

  void read_directive() {
    std::size_t end = at_;
    while (!ends_line(end)) {
      const std::string_view rest = text_.substr(end);
      if (rest.starts_with("/*") || rest.starts_with("//")) {
        end = end_of_comment(end);
      } else {
        end = rest.front() == '"' ? end_of_quoted(end) : step(end);
      }
    }
    const std::string_view line = trimmed(text_.substr(at_ + 1, end - at_ - 1));
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(line, is_letter) - line.begin());
    branches_.follow(line.substr(0, length), line.substr(length));
    advance_to(end);
    comment_start_ = nowhere;
  }

  void read_token() {
    Token token{Token::Kind::symbol, {}, line_};
    std::size_t end = at_ + (starts("::") ? 2 : 1);
    if (is_digit(text_[at_]) || (text_[at_] == '.' && is_digit(peek(at_ + 1)))) {
      token.kind = Token::Kind::number;
      end = end_of_number();
    } else if (is_identifier_byte(text_[at_])) {
      token.kind = Token::Kind::word;
      end = end_of_word(at_);
      constexpr std::array<std::string_view, 9> prefixes{"L", "u", "U", "u8", "R", "LR", "uR", "UR", "u8R"};
      if (peek(end) == '"' && std::ranges::count(prefixes, text_.substr(at_, end - at_)) != 0) {
        at_ = end;
        token.kind = text_[at_ - 1] == 'R' ? Token::Kind::raw_string : Token::Kind::string;
        end = token.kind == Token::Kind::string ? end_of_quoted(at_) : end_of_raw_string(at_);
      }
    } else if (text_[at_] == '"' || text_[at_] == '\'') {
      token.kind = text_[at_] == '"' ? Token::Kind::string : Token::Kind::character;
      end = end_of_quoted(at_);
    }
    token.text = text_.substr(at_, end - at_);
    if (comment_start_ != nowhere && line_ <= comment_line_ + 1) {
      token.comment = text_.substr(comment_start_, comment_end_ - comment_start_);
    }
    comment_start_ = nowhere;
    advance_to(end);
    if (branches_.state() == Branches::State::read) add(token);
    if (branches_.state() == Branches::State::passed_over && token == "UPROPERTY") {
      found_.lines_passed_over.push_back(token.line);
    }
  }

  void add(const Token& token) {
    const std::size_t bracket =
        token.kind == Token::Kind::symbol ? std::string_view("([{)]}").find(token.text[0]) : nowhere;
    if (bracket < 3) open_[bracket].push_back(found_.tokens.size());
    if (bracket >= 3 && bracket != nowhere && !open_[bracket - 3].empty()) {
      std::vector<std::size_t>& open = open_[bracket - 3];
      found_.tokens[open.back()].extent = found_.tokens.size() - open.back();
      open.pop_back();
    }
    found_.tokens.push_back(token);
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t line_ = 1;
  std::size_t comment_start_ = nowhere;
  std::size_t comment_end_ = 0;
  std::size_t comment_line_ = 0;
  Branches branches_;
  std::array<std::vector<std::size_t>, 3> open_;
  TokenizedHeader found_;
};

}  // namespace

TokenizedHeader tokenize(std::string_view text) { return Tokenizer(text).run(); }

bool take(Tokens& tokens, std::string_view text) {
  if (tokens.empty() || tokens.front() != text) return false;
  tokens = tokens.subspan(1);
  return true;
}

Tokens take_group(Tokens& tokens) {
  const std::size_t extent = tokens.front().extent < tokens.size() ? tokens.front().extent : 0;
  const Tokens inside = tokens.subspan(1, extent == 0 ? 0 : extent - 1);
  tokens = tokens.subspan(extent + 1);
  return inside;
}

Tokens take_until(Tokens& tokens, std::string_view separator) {
  const Tokens all = tokens;
  while (!tokens.empty() && tokens.front() != separator) take_group(tokens);
  const Tokens before = all.first(all.size() - tokens.size());
  take(tokens, separator);
  return before;
}

std::string take_name(Tokens& tokens) {
  std::string name;
  take(tokens, "::");
  while (!tokens.empty() && tokens.front().kind == Token::Kind::word) {
    name += tokens.front().text;
    tokens = tokens.subspan(1);
    if (!take(tokens, "::")) break;
    name += "::";
  }
  return name;
}

std::string comment_text(std::string_view comments) {
  const bool is_block = comments.starts_with("/*");
  if (is_block && comments.size() >= 4 && comments.ends_with("*/")) comments.remove_suffix(2);
  std::string text;
  for (bool first = true; !comments.empty(); first = false) {
    const std::size_t end = std::min(comments.find_first_of("\r\n"), comments.size());
    std::string_view line = trimmed(comments.substr(0, end));
    comments.remove_prefix(std::min(end + (comments.substr(end).starts_with("\r\n") ? 2 : 1), comments.size()));
    // Unreal Header Tool leaves these out of tooltips.
    if (line.starts_with("//~") || line.starts_with("/*~")) continue;
    line.remove_prefix(std::min(line.find_first_not_of(first || !is_block ? "/*!<" : "*"), line.size()));
    line = line.find_first_not_of("-=*/ ") == nowhere ? std::string_view() : trimmed(line);
    if (!text.empty()) text += '\n';
    while (!line.empty()) {
      const char32_t c = take_code_point(line);
      append_utf8(text, c == invalid_code_point ? U'\uFFFD' : c);
    }
  }
  return std::string(trimmed(text));
}

}  // namespace waybill::unreal
