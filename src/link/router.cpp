#include "link/router.hpp"

#include <algorithm>

namespace waybill::links {

using detail::HandlerSlot;

void Router::set(HandlerSlot slot, detail::Handler handler) { slots_[index(slot)] = std::move(handler); }

void Router::set(Taker taker) {
  std::erase_if(takers_, [&taker](const auto& other) {
    return other->class_name == taker.class_name && *other->handler.type == *taker.handler.type;
  });
  takers_.push_back(std::make_shared<const Taker>(std::move(taker)));
  wants_latest_ = std::ranges::any_of(takers_, &Taker::latest_only);
  ++edition_;
}

bool Router::takes_messages() const noexcept {
  return !takers_.empty() || has(HandlerSlot::message) || has(HandlerSlot::text) || has(HandlerSlot::bytes);
}

}  // namespace waybill::links
