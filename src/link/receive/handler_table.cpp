#include "link/receive/handler_table.hpp"

#include <algorithm>
#include <utility>

namespace waybill::links {

using detail::HandlerSlot;

void HandlerTable::set(HandlerSlot slot, detail::Handler handler) { slots_[index(slot)] = std::move(handler); }

void HandlerTable::set(ClassHandler handler) {
  std::erase_if(owned_, [&handler](const auto& other) {
    return other->class_name == handler.class_name && *other->function.type == *handler.function.type;
  });
  owned_.push_back(std::make_shared<const ClassHandler>(std::move(handler)));
  class_handlers_.clear();
  for (const auto& owned : owned_) class_handlers_.push_back(owned.get());
  wants_latest_ = std::ranges::any_of(owned_, [](const auto& owned) { return owned->latest.has_value(); });
}

bool HandlerTable::takes_messages() const noexcept {
  return !owned_.empty() || has(HandlerSlot::message) || has(HandlerSlot::text) || has(HandlerSlot::bytes) ||
         (service_ && service_->has_methods());
}

}  // namespace waybill::links
