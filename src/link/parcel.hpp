// One message, read into the form that its handler takes.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "link/takers.hpp"
#include "reflect/instances.hpp"

namespace waybill::links {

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
  alignas(std::max_align_t) std::byte room_[512];
  std::optional<detail::Temporary> value_;
  Object object_;
};

}  // namespace waybill::links
