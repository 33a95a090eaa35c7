#pragma once

#include <cstddef>
#include <string_view>

namespace waybill {

/// A hash for tables whose keys a peer chooses. It has a random key, so collisions cannot be prepared.
std::size_t hash_of_input(std::string_view text) noexcept;

struct InputHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const noexcept { return hash_of_input(text); }
};

}  // namespace waybill
