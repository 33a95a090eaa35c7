#include "reflect/spelling.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <waybill/reflect/detail/member_names.hpp>

#include "text/text.hpp"

namespace waybill::detail {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool opens(char c) noexcept { return c == '(' || c == '<' || c == '{' || c == '[' || c == '`'; }
bool closes(char c) noexcept { return c == ')' || c == '>' || c == '}' || c == ']'; }

/// The template arguments: after `= ` for GCC and Clang, and between angle brackets for MSVC.
std::string_view arguments_in(std::string_view signature) {
  const bool named = signature.ends_with(']');
  const std::size_t first = named ? signature.find("= ") + 2 : signature.find('<') + 1;
  const std::size_t end = named ? signature.size() - 1 : signature.rfind('>');
  return signature.substr(first, end - first);
}

void replace_all(std::string& text, std::string_view old, std::string_view replacement) {
  for (std::size_t at = text.find(old); at != npos; at = text.find(old, at + replacement.size())) {
    text.replace(at, old.size(), replacement);
  }
}

/// Removes the scope that `text` ends with: `ns`, `Outer<int>`, `f(int) const` or `{anonymous}`.
void drop_scope(std::string& text) {
  if (text.ends_with(") const")) text.resize(text.size() - 6);
  for (int depth = 0; !text.empty(); text.pop_back()) {
    if (depth == 0 && !closes(text.back()) && !is_identifier_byte(text.back())) return;
    depth += static_cast<int>(closes(text.back())) - static_cast<int>(opens(text.back()));
  }
}

/// Where the last argument starts, at its comma, of the list that `text` is about to close. `npos` for an only one.
std::size_t last_argument(std::string_view text) {
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 0 && depth >= 0;) {
    if (text[at] == ',' && depth == 0) return at;
    depth += static_cast<int>(closes(text[at])) - static_cast<int>(opens(text[at]));
  }
  return npos;
}

bool is_usual_default(std::string_view argument) {
  static constexpr std::array<std::string_view, 6> templates{"allocator<", "char_traits<", "default_delete<",
                                                             "equal_to<",  "hash<",        "less<"};
  const std::string name = unqualified(trimmed(argument));
  const auto is_it = [&](std::string_view one) { return name.starts_with(one); };
  return argument.find("std::") < argument.find('<') && !name.ends_with("<void>") && !name.ends_with("<>") &&
         std::ranges::any_of(templates, is_it);
}

}  // namespace

// Whether GCC prints a default argument depends on how the type was first named in the same source.
std::string spelled_type(std::string_view signature) {
  std::string text;
  for (const char c : arguments_in(signature)) {
    while (c == '>') {
      if (text.ends_with(' ')) text.pop_back();
      const std::size_t comma = last_argument(text);
      if (comma == npos || !is_usual_default(std::string_view(text).substr(comma + 1))) break;
      text.resize(comma);
    }
    text += c;
  }
  return text;
}

std::string unqualified(std::string_view name) {
  std::string text;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name.substr(i, 2) == "::") {
      drop_scope(text);
      ++i;
    } else {
      text += name[i];
    }
  }
  for (const std::string_view keyword : {"struct ", "class ", "enum "}) {
    if (text.starts_with(keyword)) text.erase(0, keyword.size());
  }
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 9> respellings{{
      {", ", ","},
      {" >", ">"},
      {" *", "*"},
      {"basic_string<char>", "string"},
      {"long long unsigned int", "unsigned long long"},
      {"long unsigned int", "unsigned long"},
      {"short unsigned int", "unsigned short"},
      {"long int", "long"},
      {"short int", "short"},
  }};
  for (const auto& [old, replacement] : respellings) replace_all(text, old, replacement);
  return text;
}

std::vector<std::string_view> spelled_enumerators(std::string_view signature) {
  std::string_view list = arguments_in(signature);
  if (signature.ends_with(']')) list = list.substr(1, list.size() - 2);
  std::vector<std::string_view> names;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i <= list.size(); ++i) {
    if (i < list.size() && (list[i] != ',' || depth != 0)) {
      depth += static_cast<int>(opens(list[i])) - static_cast<int>(closes(list[i]));
      continue;
    }
    // A value with no name is spelled as a cast, such as (Gear)7.
    const std::string_view spelled = list.substr(start, i - start);
    const std::string_view name = last_identifier(spelled);
    const bool cast = name.empty() || is_digit(name[0]) || !spelled.ends_with(name) ||
                      spelled.substr(0, spelled.size() - name.size()).ends_with(')');
    names.push_back(cast ? std::string_view() : name);
    start = i + 1;
  }
  return names;
}

}  // namespace waybill::detail
