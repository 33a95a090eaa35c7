// How the alternatives of a variant are told apart.
//
// A class is known by its envelope. Anything else is known by the shape of its JSON, if it is the first alternative
// of that shape, and is otherwise written as {"$index":N,"$value":...}.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "codec/plan.hpp"
#include "reflect/family.hpp"

namespace waybill::codec {

enum Shape : std::uint8_t {
  null_shape = 1,
  boolean_shape = 2,
  integer_shape = 4,
  real_shape = 8,
  string_shape = 16,
  array_shape = 32,
  object_shape = 64,
};

/// Of the value that `text` starts with.
Shape shape_of_text(std::string_view text) noexcept;

/// Whether some value of this type is written as a string, not counting numbers that JSON cannot hold.
bool may_be_string(const Type& type);

struct Alternative {
  const Type* type;
  /// The shapes that it is written in.
  unsigned shapes;
  bool is_class;
  bool shares_name = false;
};

struct VariantPlan {
  std::vector<Alternative> alternatives;
  std::size_t object_alternatives = 0;
  /// The classes among them, and the index of each.
  std::unique_ptr<detail::Family> classes;
  std::vector<std::size_t> index_of_class;

  /// Whether a reader would take `text` for the alternative at `index`, which is not a class.
  [[nodiscard]] bool reads_back(std::string_view text, std::size_t index) const noexcept;
};

const VariantPlan& build_variant_plan(const Type& type);

inline const VariantPlan& variant_plan_of(const Type& type) {
  const void* plan = detail::state_of(type).variant_plan.load(std::memory_order_acquire);
  return plan != nullptr ? *static_cast<const VariantPlan*>(plan) : build_variant_plan(type);
}

}  // namespace waybill::codec
