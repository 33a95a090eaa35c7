// A stencil is the whole text of an object, with holes for its scalars. A class has one if it holds nothing but
// scalars, other such classes, and optionals and short arrays of those: `{"At":{"X":_,"Y":_},"Tint":[_,_,_]}`.
//
// Filling or matching one needs no encoder or decoder. It is all or nothing: where anything is out of the ordinary it
// gives null, and the caller starts the object again the long way, which overwrites whatever was done.
#pragma once

#include <cstddef>
#include <vector>

#include "codec/step.hpp"

namespace waybill::codec {

struct Plan;

inline constexpr std::size_t most_stencil_depth = 8;

struct Stencil {
  /// Empty if the class has no stencil.
  std::vector<Step> steps;
  /// Levels of nesting.
  std::size_t depth = 0;
  /// The most that is written, long strings aside.
  std::size_t room = 0;

  [[nodiscard]] bool fits(std::size_t depth_left) const noexcept { return depth - 1 < depth_left; }
};

Stencil stencil_for(const Plan& plan);

}  // namespace waybill::codec
