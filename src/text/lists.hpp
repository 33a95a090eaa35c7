#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "text/text.hpp"

namespace waybill {

/// The items of `a, b,c`, trimmed. Empty ones are left out.
inline std::vector<std::string_view> comma_separated(std::string_view list) {
  std::vector<std::string_view> items;
  while (!list.empty()) {
    const std::string_view item = list.substr(0, list.find(','));
    if (!trimmed(item).empty()) items.push_back(trimmed(item));
    list.remove_prefix(std::min(list.size(), item.size() + 1));
  }
  return items;
}

}  // namespace waybill
