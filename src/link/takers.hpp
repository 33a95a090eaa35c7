// Which of a link's typed handlers takes a class.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <waybill/link/detail/typed_handler.hpp>

#include "link/settings.hpp"

namespace waybill::links {

/// A handler of `on` or `on_latest`, or a call of `receive`.
struct Taker {
  detail::TypedHandler handler;
  std::optional<std::string> class_name{};  ///< Of `on("Name")`.
  bool latest_only = false;
};

/// Of two that want the same, the later wins.
using Takers = std::span<const std::shared_ptr<const Taker>>;

struct Target {
  const Taker* taker = nullptr;
  /// The class to construct. Null where the taker's own type is no class.
  const Type* actual = nullptr;
  /// Whether the message itself names the class.
  bool named = false;
  /// Why there is no taker, if there is more to say than that.
  std::optional<Error> fault{};
  /// Whether `lend` can deliver it.
  bool is_lent = false;
};

/// How a message starts: with `{`, with `[`, or otherwise.
enum class Opening : std::uint8_t { object, array, other };
inline constexpr std::size_t opening_count = 3;

/// For a message whose envelope has this name.
Target target_for(Takers takers, std::string_view class_name, const Settings& settings);
Target target_without_envelope(Takers takers, Opening opening, const Settings& settings);
/// That of `on<Value>`, or null.
const Taker* taker_of_values(Takers takers);

}  // namespace waybill::links
