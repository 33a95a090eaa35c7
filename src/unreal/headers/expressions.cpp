#include "unreal/headers/expressions.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>

#include <waybill/codec/convert.hpp>

#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill::unreal {
namespace {

using Syntax = Expression::Kind;

constexpr int deepest_expression = 100;

/// Removes the digits of an escape, up to `most`.
char32_t take_escape_digits(std::string_view& text, int base, std::size_t most) {
  std::uint32_t value = invalid_code_point;
  const char* end = std::from_chars(text.data(), text.data() + std::min(most, text.size()), value, base).ptr;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return value;
}

/// Removes what follows a backslash. Bytes above ASCII have no one meaning, since that depends on the prefix.
char32_t take_escape(std::string_view& text) {
  if (text.empty()) return invalid_code_point;
  const char letter = text.front();
  if (!is_digit(letter)) text.remove_prefix(1);
  if (letter == 'u' || letter == 'U') return take_escape_digits(text, 16, letter == 'u' ? 4 : 8);
  if (letter == 'x' || is_digit(letter)) {
    const char32_t unit = letter == 'x' ? take_escape_digits(text, 16, 8) : take_escape_digits(text, 8, 3);
    return unit < 0x80 || unit > 0xFF ? unit : invalid_code_point;
  }
  const std::size_t known = std::string_view("abfnrtv\\\"'?").find(letter);
  return known != std::string_view::npos ? static_cast<char32_t>("\a\b\f\n\r\t\v\\\"'?"[known]) : invalid_code_point;
}

bool append_literal(std::string& text, const Token& token) {
  std::string_view rest = token.text;
  const bool is_raw = token.kind == Token::Kind::raw_string;
  const std::size_t margin = is_raw ? rest.find('(') + 1 : 1;
  if (margin == 0 || rest.size() < 2 * margin || rest.back() != rest.front()) return false;
  rest = rest.substr(margin, rest.size() - (2 * margin));
  while (!rest.empty()) {
    char32_t c = take_code_point(rest);
    if (c == '\r' && rest.starts_with('\n')) continue;
    if (c == '\\' && !is_raw) c = take_escape(rest);
    if (c == 0 || c > 0x10FFFF || is_high_surrogate(c) || is_low_surrogate(c)) return false;
    append_utf8(text, c);
  }
  return true;
}

bool starts_with_string(Tokens tokens) {
  return !tokens.empty() && (tokens[0].kind == Token::Kind::string || tokens[0].kind == Token::Kind::raw_string);
}

Expression parse_whole(Tokens tokens, int depth);

Expression parse_call(std::string name, Tokens arguments, int depth) {
  Expression call{Syntax::call, std::move(name)};
  while (!arguments.empty()) call.parts.push_back(parse_whole(take_until(arguments, ","), depth + 1));
  return call;
}

Expression take_strings(Tokens& tokens) {
  Expression joined{Syntax::string};
  while (starts_with_string(tokens) || (tokens.size() > 1 && tokens[0] == "TEXT" && tokens[1] == "(")) {
    Tokens literals = tokens.first(1);
    if (take(tokens, "TEXT")) {
      literals = take_group(tokens);
    } else {
      tokens = tokens.subspan(1);
    }
    for (; !literals.empty(); literals = literals.subspan(1)) {
      if (!starts_with_string(literals) || !append_literal(joined.text, literals[0])) return {};
    }
  }
  return joined;
}

Expression take_operand(Tokens& tokens, int depth) {
  if (tokens.empty() || depth > deepest_expression) return {};
  const Token& first = tokens.front();
  if (starts_with_string(tokens) || (first == "TEXT" && tokens.size() > 1)) return take_strings(tokens);
  if (first.kind == Token::Kind::word || first == "::") {
    std::string name = take_name(tokens);
    // Of `static_cast<int32>(1)` or `TArray<int32>{1}`, the type says what is made.
    if (tokens.size() > 3 && tokens[0] == "<" && tokens[1].kind == Token::Kind::word && tokens[2] == ">") {
      if (name == "static_cast") name = tokens[1].text;
      tokens = tokens.subspan(3);
    }
    if (tokens.empty() || (tokens[0] != "(" && tokens[0] != "{")) return {Syntax::name, std::move(name)};
    return tokens[0].extent != 0 ? parse_call(std::move(name), take_group(tokens), depth) : Expression();
  }
  const Tokens inside = take_group(tokens);
  if (first.kind == Token::Kind::number) return {Syntax::number, std::string(first.text)};
  if (first == "{" && first.extent != 0) return parse_call({}, inside, depth);
  if (first == "(") return parse_whole(inside, depth + 1);
  if (first != "-" && first != "+" && first != "~") return {};
  Expression operation{Syntax::operation, std::string(first.text)};
  operation.parts.push_back(take_operand(tokens, depth + 1));
  return operation;
}

/// From the loosest to the tightest. `<` and `>` stand for the shifts.
constexpr std::array<std::string_view, 6> operator_ranks{"|", "^", "&", "<>", "+-", "*/%"};

Expression take_operation(Tokens& tokens, std::size_t rank, int depth) {
  if (rank == operator_ranks.size()) return take_operand(tokens, depth);
  Expression left = take_operation(tokens, rank + 1, depth);
  while (!tokens.empty() && operator_ranks[rank].find(tokens[0].text) != std::string_view::npos) {
    const std::string_view symbol = tokens[0].text;
    tokens = tokens.subspan(1);
    if (++depth > deepest_expression || ((symbol == "<" || symbol == ">") && !take(tokens, symbol))) return {};
    Expression operation{Syntax::operation, std::string(symbol)};
    operation.parts.push_back(std::move(left));
    operation.parts.push_back(take_operation(tokens, rank + 1, depth));
    left = std::move(operation);
  }
  return left;
}

Expression parse_whole(Tokens tokens, int depth) {
  Expression expression = take_operation(tokens, 0, depth);
  return tokens.empty() ? std::move(expression) : Expression();
}

struct Number {
  /// Null if it is not known.
  Value value{};
  bool is_single = false;
};

Number real_number(double value, bool is_single) {
  const double largest = is_single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  if (!(std::abs(value) <= largest)) return {};
  return {is_single ? static_cast<double>(static_cast<float>(value)) : value, is_single};
}

double as_real(const Value& number) {
  if (!number.is_integer()) return *number.get<double>();
  const Result<std::int64_t> small = number.get<std::int64_t>();
  return small ? static_cast<double>(*small) : static_cast<double>(*number.get<std::uint64_t>());
}

Number read_numeral(std::string text) {
  std::erase(text, '\'');
  std::ranges::transform(text, text.begin(), to_lower);
  const bool has_prefix = text.starts_with("0x") || text.starts_with("0b");
  if (has_prefix || text.find_first_of(".e") == std::string::npos) {
    text.erase(text.find_last_not_of("ul") + 1);
    int base = text.starts_with('0') ? 8 : 10;
    if (has_prefix) base = text[1] == 'x' ? 16 : 2;
    std::uint64_t value = 0;
    const auto [end, fault] =
        std::from_chars(text.data() + (has_prefix ? 2 : 0), text.data() + text.size(), value, base);
    return fault == std::errc() && end == text.data() + text.size() ? Number{value} : Number();
  }
  const bool is_single = text.ends_with('f');
  if (is_single) text.pop_back();
  // As JSON spells it.
  text.erase(0, text.find_first_not_of('0'));
  if (text.empty() || !is_digit(text[0])) text.insert(0, "0");
  const std::size_t point = text.find('.');
  if (point != std::string::npos && !is_digit(text[point + 1])) text.insert(point + 1, "0");
  const Result<double> value = from_json<double>(text, {.strict = true});
  return value ? real_number(*value, is_single) : Number();
}

Number named_number(std::string_view name, const Enumerators& enumerators) {
  if (const std::optional<std::int64_t> value = enumerators ? enumerators(name) : std::nullopt) return {*value};
  if (name.starts_with("UE_")) name.remove_prefix(3);
  constexpr double largest_float = std::numeric_limits<float>::max();
  constexpr std::pair<std::string_view, double> floats[] = {
      {"PI", std::numbers::pi},   {"HALF_PI", std::numbers::pi / 2}, {"TWO_PI", std::numbers::pi * 2},
      {"SMALL_NUMBER", 1e-8},     {"KINDA_SMALL_NUMBER", 1e-4},      {"BIG_NUMBER", 3.4e38},
      {"MAX_flt", largest_float}, {"FLT_MAX", largest_float}};
  constexpr std::pair<std::string_view, std::int64_t> integers[] = {{"false", 0},
                                                                    {"true", 1},
                                                                    {"INDEX_NONE", -1},
                                                                    {"MAX_uint8", UINT8_MAX},
                                                                    {"MAX_int32", INT32_MAX},
                                                                    {"MIN_int32", INT32_MIN},
                                                                    {"MAX_int64", INT64_MAX},
                                                                    {"MIN_int64", INT64_MIN},
                                                                    {"INT32_MAX", INT32_MAX},
                                                                    {"INT_MAX", INT32_MAX},
                                                                    {"MAX_uint32", UINT32_MAX}};
  for (const auto& [known, value] : floats) {
    if (known == name) return real_number(value, true);
  }
  for (const auto& [known, value] : integers) {
    if (known == name) return {value};
  }
  return {};
}

double real_result(char symbol, double left, double right) {
  if (symbol == '+') return left + right;
  if (symbol == '-') return left - right;
  if (symbol == '*') return left * right;
  return symbol == '/' && right != 0 ? left / right : std::numeric_limits<double>::quiet_NaN();
}

Value integer_result(char symbol, std::int64_t left, std::int64_t right) {
  if (symbol == '|') return left | right;
  if (symbol == '^') return left ^ right;
  if (symbol == '&') return left & right;
  if (symbol == '<' || symbol == '>') {
    if (left < 0 || right < 0 || right > 62 || (symbol == '<' && left > (INT64_MAX >> right))) return {};
    return symbol == '<' ? left << right : left >> right;
  }
  if (symbol == '-' && left == 0 && right != INT64_MIN) return -right;
  const double rough = real_result(symbol == '%' ? '/' : symbol, static_cast<double>(left), static_cast<double>(right));
  if (!(std::abs(rough) < 0x1p62)) return {};
  if (symbol == '+') return left + right;
  if (symbol == '-') return left - right;
  if (symbol == '*') return left * right;
  return symbol == '/' ? left / right : left % right;
}

Number result_of(char symbol, const Number& left, const Number& right) {
  if (left.value.is_null() || right.value.is_null()) return {};
  if (left.value.is_integer() && right.value.is_integer()) {
    const Result<std::int64_t> a = left.value.get<std::int64_t>();
    const Result<std::int64_t> b = right.value.get<std::int64_t>();
    return a && b ? Number{integer_result(symbol, *a, *b)} : Number();
  }
  const bool is_single = (left.is_single || left.value.is_integer()) && (right.is_single || right.value.is_integer());
  return real_number(real_result(symbol, as_real(left.value), as_real(right.value)), is_single);
}

Number evaluate(const Expression& expression, const Enumerators& enumerators) {
  if (expression.kind == Syntax::number) return read_numeral(expression.text);
  if (expression.kind == Syntax::name) return named_number(expression.text, enumerators);
  if (expression.parts.empty()) return {};
  const Number first = evaluate(expression.parts[0], enumerators);
  const std::string& name = expression.text;
  if (expression.kind == Syntax::call) {
    if (expression.parts.size() != 1 || first.value.is_null()) return {};
    if (name == "float" || name == "double") return real_number(as_real(first.value), name == "float");
    const bool keeps_value = name.empty() || (name == "int64" && first.value.get<std::int64_t>()) ||
                             ((name == "int32" || name == "int") && first.value.get<std::int32_t>()) ||
                             (name == "uint8" && first.value.get<std::uint8_t>());
    return keeps_value && (name.empty() || first.value.is_integer()) ? first : Number();
  }
  if (expression.parts.size() == 2) return result_of(name[0], first, evaluate(expression.parts[1], enumerators));
  return name == "~" ? result_of('^', {-1}, first) : result_of(name[0], {0}, first);
}

}  // namespace

Expression parse_expression(Tokens tokens) { return parse_whole(tokens, 0); }

Expression parse_arguments(Tokens tokens) { return parse_call({}, tokens, 0); }

Value number_of(const Expression& expression, const Enumerators& enumerators) {
  return evaluate(expression, enumerators).value;
}

}  // namespace waybill::unreal
