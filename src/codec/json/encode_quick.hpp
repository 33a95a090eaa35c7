// Fills stencils.
#pragma once

#include <cmath>
#include <string>

#include "codec/step.hpp"
#include "json/writer.hpp"

namespace waybill::codec {

/// An enumerator that has a name, or an integer that fits `int64_t`. Null for an enumerator with none.
char* put_rare_scalar(char* at, const char* limit, const Type& type, const void* value) noexcept;

char* put_optional(char* at, const char* limit, const Type& type, const void* optional) noexcept;

template <class Real>
WAYBILL_INLINE char* put_finite(char* at, Real number) noexcept {
  return std::isfinite(number) ? write_number(at, number) : nullptr;
}

/// After `limit`, which `at` has not passed when the outermost stencil starts, there must be the stencil's room and the
/// writer's slack. Null if a string would pass it, or if a value cannot be written plainly.
WAYBILL_INLINE char* fill_stencil(char* at, const char* limit, const Step* step, const void* object) noexcept {
  for (;; ++step) {
    at = put_text(at, *step);
    const void* value = static_cast<const char*>(object) + step->offset;
    switch (step->action) {
      case Action::boolean: at = json::put_bool(at, load<bool>(value)); continue;
      case Action::int32: at = write_number(at, load<std::int32_t>(value)); continue;
      case Action::uint32: at = write_number(at, load<std::uint32_t>(value)); continue;
      case Action::int64: at = write_number(at, load<std::int64_t>(value)); continue;
      case Action::uint64: at = write_number(at, load<std::uint64_t>(value)); continue;
      case Action::float32: at = put_finite(at, load<float>(value)); break;
      case Action::float64: at = put_finite(at, load<double>(value)); break;
      case Action::string: {
        const std::string_view text = *static_cast<const std::string*>(value);
        if (json::is_short_and_plain(text)) [[likely]] {
          at = json::put_short_string(at, text);
          continue;
        }
        at = json::put_string(at, limit, text);
        break;
      }
      case Action::optional: at = put_optional(at, limit, *step->type, value); break;
      case Action::more_text: continue;
      case Action::finish: return at;
      case Action::int8:
      case Action::int16:
      case Action::uint8:
      case Action::uint16:
      case Action::enumeration: at = put_rare_scalar(at, limit, *step->type, value); break;
      default: WAYBILL_UNREACHABLE();
    }
    if (at == nullptr) [[unlikely]]
      return nullptr;
  }
}

}  // namespace waybill::codec
