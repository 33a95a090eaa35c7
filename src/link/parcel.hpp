// One message, read into the form that its handler takes.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "codec/message.hpp"
#include "link/takers.hpp"
#include "reflect/instances.hpp"

namespace waybill::links {

/// The largest object that is read on the stack.
inline constexpr std::size_t parcel_room = 512;

/// Whether the handler only looks at the object, which is of its very class and fits on the stack.
bool can_lend(const Target& target);

/// What a `Parcel` does, in fewer steps, where `can_lend` holds and the message has no `$id`.
inline Result<void> lend(const detail::TypedHandler& handler, std::string_view text, const Delivery& delivery,
                         const ReadOptions& options) {
  alignas(std::max_align_t) std::byte room[parcel_room];
  detail::Temporary object(*handler.type, room);
  if (!object.construct({nullptr, options.user})) return detail::cannot_construct(*handler.type);
  Result<void> read = codec::read_message(text, {handler.type, room}, options);
  if (read) handler.call(handler.function.get(), room, &delivery);
  return read;
}

class Parcel {
 public:
  Parcel() noexcept {}  // NOLINT(modernize-use-equals-default): that would fill the room with zeros

  /// After an error it may be called again, for another target.
  Result<void> read(std::string_view text, const Target& target, const ReadOptions& options);
  /// Calls the taker of the last `read`, which succeeded.
  void hand_over(const Delivery& delivery);

 private:
  Result<void> construct(const Type& type, const ReadOptions& options);
  Result<void> read_value(std::string_view text, const Type& type, const ReadOptions& options);
  Result<void> read_shared(std::string_view text, const ReadOptions& options);
  Result<void> read_on_heap(std::string_view text, const Type& actual, const ReadOptions& options);

  const detail::TypedHandler* handler_ = nullptr;
  void* argument_ = nullptr;
  alignas(std::max_align_t) std::byte room_[parcel_room];
  std::optional<detail::Temporary> value_;
  Object object_;
};

}  // namespace waybill::links
