#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <waybill/core/result.hpp>

namespace waybill::model {

/// A number as people type it in a string, such as ` +5`, `007`, `.5` or `1,234,567.5`, as JSON spells it. Empty if the
/// text is no number, and an error if it has two meanings, as `1,5` has, and `1.000` where an integer is expected.
Result<std::string> number_in_text(std::string_view text, bool integer_expected);

/// The value of `NaN`, `-inf` and their like.
std::optional<double> not_finite_in(std::string_view text) noexcept;

}  // namespace waybill::model
