// Names for what a schema leaves unnamed.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "core/hash.hpp"
#include "text/names.hpp"

namespace waybill::schema {

/// `Plugin` for the elements of `Plugins`.
std::string element_name(std::string_view name);

/// Gives out each name once.
class Names {
 public:
  /// `wanted`, or else that with the first free number from 2.
  std::string take(std::string_view wanted);
  [[nodiscard]] bool has(std::string_view name) const { return last_numbers_.contains(std::string(name)); }

 private:
  std::unordered_map<std::string, std::size_t, InputHash> last_numbers_;
};

}  // namespace waybill::schema
