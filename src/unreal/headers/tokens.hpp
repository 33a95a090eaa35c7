// A C++ header as tokens. Nothing is included or expanded, and of each #if one branch is kept.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace waybill::unreal {

struct Token {
  enum class Kind : std::uint8_t { word, number, string, raw_string, character, symbol };

  Kind kind;
  /// Without the prefix of a string. Each symbol is one character, except `::`.
  std::string_view text;
  std::size_t line;
  /// For an opening bracket, how many tokens later it is closed. It is 0 for any other, and for one left open.
  std::size_t extent = 0;
  /// The comments just above it, and the one that follows it on its line.
  std::string_view comment{};
  std::string_view trailing_comment{};

  bool operator==(std::string_view other) const noexcept { return text == other; }
};

using Tokens = std::span<const Token>;

struct TokenizedHeader {
  std::vector<Token> tokens;
  /// The UPROPERTYs of branches that were passed over, although some build may take them.
  std::vector<std::size_t> lines_passed_over;
};

/// The tokens refer to `text`.
TokenizedHeader tokenize(std::string_view text);

/// Removes the first token if it is `text`.
bool take(Tokens& tokens, std::string_view text);
/// Removes one token, or a whole pair of brackets, from tokens that are not empty. Gives what the brackets held.
Tokens take_group(Tokens& tokens);
/// Removes and gives what stands before the first `separator` outside brackets, which goes too.
Tokens take_until(Tokens& tokens, std::string_view separator);
/// Removes a name such as `EGear::Park`. Empty if the tokens start with none.
std::string take_name(Tokens& tokens);

/// Comments without their marks and decorations, as valid UTF-8.
std::string comment_text(std::string_view comments);

}  // namespace waybill::unreal
