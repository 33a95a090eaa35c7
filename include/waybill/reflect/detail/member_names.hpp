// Members that the compiler finds: their names, whether they are skipped, and the message about an unusable one.
#pragma once

#include <cstddef>
#include <string_view>

#include <waybill/reflect/detail/classify.hpp>

namespace waybill::detail {

constexpr bool is_name_byte(char c) noexcept {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || (c & 0x80) != 0;
}

/// The name of the member or enumerator that a compiler's signature ends with.
constexpr std::string_view last_identifier(std::string_view text) noexcept {
  if (text.ends_with("(void)")) text.remove_suffix(6);
  while (!text.empty() && !is_name_byte(text.back())) text.remove_suffix(1);
  std::size_t start = text.size();
  while (start > 0 && is_name_byte(text[start - 1])) --start;
  return text.substr(start);
}

/// `skipped` is the text of a `WAYBILL_SKIP`, and `spelling` ends with a member's name.
constexpr bool is_among(std::string_view skipped, const char* spelling) noexcept {
  while (!skipped.empty()) {
    const std::string_view first = skipped.substr(0, skipped.find(','));
    if (last_identifier(first) == last_identifier(spelling)) return true;
    skipped.remove_prefix(first.size() < skipped.size() ? first.size() + 1 : first.size());
  }
  return false;
}

/// A name as a template argument, so that the compiler prints it.
template <std::size_t Size>
struct Named {
  constexpr explicit Named(std::string_view text) {
    text.copy(name, Size);
    name[Size] = '\0';  // Unless this is assigned, clang prints a name of 8, 16 or 32 bytes as numbers.
  }
  char name[Size + 1] = {};
};

template <class Class, Named Member, class MemberType>
void cannot_handle_member() {
  static_assert(is_supported<MemberType>(),
                "Waybill cannot handle the member named above: name it in WAYBILL_SKIP, or " WAYBILL_DETAIL_REMEDY
                " for its type");
}

}  // namespace waybill::detail
