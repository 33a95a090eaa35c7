// Without RE2, only the two patterns that Waybill itself writes are enforced.
#include <algorithm>

#include "schema/keywords.hpp"
#include "schema/validate/pattern.hpp"
#include "text/text.hpp"

namespace waybill::schema {
namespace {

struct NonFinitePattern final : Pattern {
  [[nodiscard]] bool is_found_in(std::string_view text) const override {
    return text == "NaN" || text == "Infinity" || text == "-Infinity";
  }
};

struct IntegerPattern final : Pattern {
  [[nodiscard]] bool is_found_in(std::string_view text) const override {
    if (text.starts_with('-')) text.remove_prefix(1);
    return !text.empty() && std::ranges::all_of(text, is_digit);
  }
};

}  // namespace

Result<std::unique_ptr<const Pattern>> Pattern::compile(std::string_view text, std::size_t& /*room*/) {
  if (text == non_finite_pattern) return std::unique_ptr<const Pattern>(std::make_unique<NonFinitePattern>());
  if (text == integer_pattern) return std::unique_ptr<const Pattern>(std::make_unique<IntegerPattern>());
  return Error(ErrorCode::unsupported,
               "this build of Waybill has no RE2; install libre2-dev and configure with -DWAYBILL_RE2=ON");
}

}  // namespace waybill::schema
