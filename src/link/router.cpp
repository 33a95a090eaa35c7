#include "link/router.hpp"

#include "core/text.hpp"
#include "core/utf8.hpp"

namespace waybill::links {

using detail::HandlerSlot;

bool Router::takes_messages() const {
  return has(HandlerSlot::message) || has(HandlerSlot::text) || has(HandlerSlot::bytes);
}

void Router::call(HandlerSlot slot, void* argument, const Delivery* delivery) const {
  const detail::Handler& handler = slots_.at(index(slot));
  if (handler.call != nullptr) handler.call(handler.function.get(), argument, delivery);
}

Result<void> Router::deliver(const Delivery& delivery) const {
  if (has(HandlerSlot::message)) {
    Delivery argument = delivery;
    call(HandlerSlot::message, &argument);
    return {};
  }
  return deliver_unread(delivery);
}

Result<void> Router::deliver_unread(const Delivery& delivery) const {
  if (has(HandlerSlot::text)) {
    std::string_view text = delivery.text();
    const std::size_t invalid = find_invalid_utf8(text);
    if (invalid == std::string_view::npos) {
      call(HandlerSlot::text, &text, &delivery);
      return {};
    }
    if (!has(HandlerSlot::bytes)) {
      return Error(ErrorCode::encoding, concat("byte ", invalid, " is not UTF-8, and there is no on_bytes handler"));
    }
  }
  if (!has(HandlerSlot::bytes))
    return Error(ErrorCode::unhandled, concat("no handler takes ", in_quotes(delivery.text())));
  std::span<const std::byte> bytes = delivery.bytes();
  call(HandlerSlot::bytes, &bytes, &delivery);
  return {};
}

}  // namespace waybill::links
