// The regular expressions of schemas, which are in JavaScript's syntax. They are matched in linear time, or not at all.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include <waybill/core/result.hpp>

namespace waybill::schema {

class Pattern {
 public:
  /// The error says why it cannot be enforced. Its size is taken from `room`, which all patterns of a schema share.
  static Result<std::unique_ptr<const Pattern>> compile(std::string_view text, std::size_t& room);

  virtual ~Pattern() = default;
  /// Whether some part of `text` matches. Callable from any thread.
  [[nodiscard]] virtual bool is_found_in(std::string_view text) const = 0;
};

/// In instructions, of which a pattern such as `^.{1,1000}$` has some 20,000.
inline constexpr std::size_t room_for_patterns = 4'000'000;

}  // namespace waybill::schema
