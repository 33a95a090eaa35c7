// An optional or pointer is written as what it holds. Where that could be taken for the holder's own `null`, id or
// reference, it is wrapped as {"$value":...}.
#pragma once

#include "codec/plan.hpp"

namespace waybill::codec {

class Encoder;

inline bool may_need_wrapping(const Type& held) noexcept {
  const Form form = form_of(held);
  return form == Form::nothing || form == Form::optional || (form >= Form::variant && form != Form::record);
}

char* write_wrapped_if_needed(Encoder& encoder, char* at, const Type& type, const void* value, bool behind_pointer);

}  // namespace waybill::codec
