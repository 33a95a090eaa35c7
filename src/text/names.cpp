#include "text/names.hpp"

#include <algorithm>
#include <vector>

#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill {
namespace {

bool within(char32_t c, char32_t first, char32_t last) noexcept { return c >= first && c <= last; }

char32_t lower_letter(char32_t c) noexcept {
  if (within(c, 'A', 'Z') || (within(c, 0xC0, 0xDE) && c != 0xD7)) return c + 32;
  if (within(c, 0x100, 0x12F) || within(c, 0x132, 0x137) || within(c, 0x14A, 0x177)) return c | 1U;
  if (within(c, 0x139, 0x148) || within(c, 0x179, 0x17E)) return c + (c & 1U);
  if (within(c, 0x391, 0x3AB) || within(c, 0x410, 0x42F)) return c + 32;
  if (within(c, 0x400, 0x40F)) return c + 80;
  if (within(c, 0x460, 0x481) || within(c, 0x48A, 0x4BF) || within(c, 0x1E00, 0x1E95) || within(c, 0x1EA0, 0x1EFF)) {
    return c | 1U;
  }
  return c == 0x3C2 ? 0x3C3 : c;  // The final sigma.
}

bool separates(char32_t c) noexcept {
  if (c < 0x80) return c == '_' || c == '-' || is_space(static_cast<char>(c));
  return c == 0xA0 || c == 0x200B || c == 0x202F || c == 0x3000 || c == 0xFEFF;
}

/// East Asian keyboards type a full-width twin of each ASCII character.
char32_t narrow(char32_t c) noexcept { return within(c, 0xFF01, 0xFF5E) ? c - 0xFEE0 : c; }

std::vector<char32_t> lower_letters(std::string_view name) {
  std::vector<char32_t> letters;
  while (!name.empty()) letters.push_back(lower_letter(narrow(take_code_point(name))));
  return letters;
}

/// `HTTPServer2_port` is `HTTP`, `Server2` and `port`.
std::vector<std::string_view> words_of(std::string_view name) {
  std::vector<std::string_view> words;
  std::size_t start = 0;
  const auto end_word = [&](std::size_t at, std::size_t next) {
    if (at > start) words.push_back(name.substr(start, at - start));
    start = next;
  };
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] == '_' || name[i] == '-' || name[i] == ' ') {
      end_word(i, i + 1);
    } else if (i > 0 && is_upper(name[i])) {
      const bool ends_acronym = i + 1 < name.size() && is_lower(name[i + 1]);
      if (!is_upper(name[i - 1]) || ends_acronym) end_word(i, i);
    }
  }
  end_word(name.size(), name.size());
  if (words.empty()) words.push_back(name);
  return words;
}

std::string respelled(std::string_view name, std::string_view joint, bool raise_first, bool raise_rest) {
  std::string text;
  for (const std::string_view word : words_of(name)) {
    const bool raise = text.empty() ? raise_first : raise_rest;
    if (!text.empty()) text += joint;
    for (std::size_t i = 0; i < word.size(); ++i) text += i == 0 && raise ? to_upper(word[i]) : to_lower(word[i]);
  }
  return text;
}

}  // namespace

std::string fold(std::string_view name) {
  std::string folded;
  std::size_t dashes = 0;
  while (!name.empty()) {
    const char first = name.front();
    const char32_t c = narrow(take_code_point(name));
    dashes += c == '-' ? 1 : 0;
    if (c != invalid_code_point && separates(c)) continue;
    if (folded.empty()) folded.append(dashes, '-');
    dashes = 0;
    if (c == invalid_code_point) {
      folded += first;
    } else {
      append_utf8(folded, lower_letter(c));
    }
  }
  return folded.append(dashes, '-');
}

unsigned spelling_distance(std::string_view a, std::string_view b) {
  const std::vector<char32_t> first = lower_letters(a);
  const std::vector<char32_t> second = lower_letters(b);
  if (first.empty() || second.empty() || first == second) return a == b ? 0 : 1;
  return 2U + (separates(first.front()) != separates(second.front()) ? 1 : 0) +
         (separates(first.back()) != separates(second.back()) ? 1 : 0);
}

std::string_view without_member_suffix(std::string_view key) noexcept {
  constexpr std::size_t guid_size = 32;
  if (key.size() < guid_size + 4 || key[key.size() - guid_size - 1] != '_') return key;
  if (!std::ranges::all_of(key.substr(key.size() - guid_size), [](char c) { return hex_value(c) >= 0; })) return key;
  const std::string_view numbered = key.substr(0, key.size() - guid_size - 1);
  const std::size_t joint = numbered.find_last_not_of("0123456789");
  const bool has_number = joint != std::string_view::npos && joint > 0 && joint + 1 < numbered.size();
  return has_number && numbered[joint] == '_' ? numbered.substr(0, joint) : key;
}

std::string_view without_scope(std::string_view name) noexcept {
  if (name.ends_with('\'')) name.remove_suffix(name.ends_with("\"'") ? 2 : 1);
  const std::size_t last = name.find_last_of("./:'\"", name.find('<'));
  return last == std::string_view::npos ? name : name.substr(last + 1);
}

std::string_view without_class_suffix(std::string_view name) noexcept {
  return name.ends_with("_C") || name.ends_with("_c") ? name.substr(0, name.size() - 2) : name;
}

std::string_view without_engine_prefix(std::string_view name) noexcept {
  const bool has_prefix = name.starts_with('U') || name.starts_with('A') || name.starts_with('F');
  return has_prefix && name.size() > 2 && is_upper(name[1]) && is_lower(name[2]) ? name.substr(1) : name;
}

std::string type_name(std::string_view key) {
  std::string name;
  bool starts_word = true;
  for (const char c : without_member_suffix(key)) {
    const bool separates = c == '_' || !is_identifier_byte(c);
    if (!separates) name += starts_word ? to_upper(c) : c;
    starts_word = separates;
  }
  return name.empty() ? "Item" : name;
}

std::string camel_case(std::string_view name) { return respelled(name, "", false, true); }
std::string pascal_case(std::string_view name) { return respelled(name, "", true, true); }
std::string snake_case(std::string_view name) { return respelled(name, "_", false, false); }

std::string converter_case(std::string_view name) {
  std::string key(name);
  if (!key.empty()) key[0] = to_lower(key[0]);
  for (std::size_t at = key.find("ID"); at != std::string::npos; at = key.find("ID", at)) key[at + 1] = 'd';
  return key;
}

}  // namespace waybill
