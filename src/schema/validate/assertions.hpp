// The keywords that test a value by itself, with no further schema.
#pragma once

#include <optional>

#include "schema/document.hpp"
#include "text/text.hpp"

namespace waybill::schema {

struct Verdict {
  std::optional<Error> fault{};
  /// With no fault: whether a keyword that is not enforced might have found one.
  bool unsure = false;
  /// With one: whether it suggests that the value was meant for another schema.
  bool stranger = false;

  /// Requires `other` too. False once there is a fault.
  bool add(Verdict other) {
    other.unsure = other.unsure || unsure;
    *this = std::move(other);
    return !fault;
  }
};

template <class... Parts>
Verdict no(ErrorCode code, const Parts&... parts) {
  return {Error(code, concat(parts...))};
}

Verdict test_assertion(const Document& document, const Rule& rule, const Value& value);
Verdict test_required(const Value& keys, const Value& value);

}  // namespace waybill::schema
