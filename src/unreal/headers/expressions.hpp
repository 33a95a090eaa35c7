// The initialisers that can be understood without a compiler: literals, names, calls, lists and arithmetic.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <waybill/value/value.hpp>

#include "unreal/headers/tokens.hpp"

namespace waybill::unreal {

struct Expression {
  enum class Kind : std::uint8_t { unknown, number, string, name, call, operation };

  Kind kind = Kind::unknown;
  /// A numeral, a string's contents, a name, or an operator. A list in braces is a call with no name.
  std::string text{};
  std::vector<Expression> parts{};
};

/// Of the kind `unknown` unless it takes up all the tokens.
Expression parse_expression(Tokens tokens);
/// What stands between the brackets of a call.
Expression parse_arguments(Tokens tokens);

/// Gives the value of an enumerator.
using Enumerators = std::function<std::optional<std::int64_t>(std::string_view name)>;

/// The number that a compiler would find, or null. A `float` is given exactly, so that `0.1f` is not 0.1.
Value number_of(const Expression& expression, const Enumerators& enumerators = {});

}  // namespace waybill::unreal
