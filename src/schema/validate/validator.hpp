// Tests values against the keywords that their types do not enforce by themselves.
#pragma once

#include <memory>
#include <span>

#include "reflect/runtime.hpp"
#include "schema/document.hpp"

namespace waybill::schema {

/// An error if the value breaks one of the rules. A keyword that is not enforced never causes one, even under `not`.
Result<void> validate(const Document& document, std::span<const Rule> rules, const Value& value);
Result<void> validate(const Document& document, const Value& node, const Value& value);

/// Negative, zero or positive, as for two numbers.
int compare_numbers(const Value& a, const Value& b);

/// The rules as a test of a value in memory, which is taken as it would be written.
std::shared_ptr<const detail::Check> make_check(std::shared_ptr<const Document> document, std::vector<Rule> rules);

}  // namespace waybill::schema
