// Which of a link's handlers of classes takes a message.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <waybill/link/detail/typed_handler.hpp>

#include "link/format.hpp"
#include "link/settings.hpp"

namespace waybill::links {

struct Receiver;

/// A handler of `on` or `on_latest`, or a call of `receive`.
struct ClassHandler {
  detail::TypedHandler function;
  std::optional<std::string> class_name{};  ///< Of `on("Name")`.
  std::optional<detail::Latest> latest{};
  Receiver* receiver = nullptr;
};

/// Of two that want the same, the later wins.
using ClassHandlers = std::span<const ClassHandler* const>;

struct Route {
  const ClassHandler* handler = nullptr;
  /// The class to construct. Null where the handler's own type is no class.
  const Type* actual = nullptr;
  /// Whether the message itself names the class.
  bool named = false;
  /// Why there is no handler, if there is more to say than that.
  std::optional<Error> fault{};
  /// Whether the handler only looks at the object, which is of its very class and fits on the stack.
  bool is_on_stack = false;
};

/// For a message whose envelope has this name.
Route route_for(ClassHandlers handlers, std::string_view class_name, const Settings& settings);
Route route_without_envelope(ClassHandlers handlers, Opening opening, const Settings& settings);
/// The keys that the handlers' classes, and their descendants, declare as tags.
std::vector<std::string_view> tags_of(ClassHandlers handlers, const ReadOptions& options);
/// That of `on<Value>`, or null.
const ClassHandler* handler_of_values(ClassHandlers handlers);

}  // namespace waybill::links
