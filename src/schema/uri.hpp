// The text of references: URIs, and the JSON Pointers in their fragments.
#pragma once

#include <string>
#include <string_view>

#include <waybill/value/value.hpp>

namespace waybill::schema {

std::string percent_decoded(std::string_view text);
/// Whether it starts as `https:` or `C:` does.
bool has_scheme(std::string_view address);
/// `address` as it is meant in the resource whose id is `base`.
std::string resolved(std::string_view address, std::string_view base);

struct Followed {
  /// Null if there is nothing there.
  const Value* node = nullptr;
  /// Where the last step was taken, and what it was.
  const Value* parent = nullptr;
  std::string token{};
};

Followed follow(const Value& from, std::string_view pointer);

/// The class that `Name`, `#/$defs/Name` or `#/definitions/Name` could mean.
std::string class_name_in(std::string_view reference);

}  // namespace waybill::schema
