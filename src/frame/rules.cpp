#include "frame/rules.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "frame/builtin.hpp"
#include "text/text.hpp"

namespace waybill {
namespace {

using Kind = Rule::Kind;

constexpr std::size_t largest_fixed_size = std::size_t{1} << 30;
constexpr std::array<std::string_view, 15> builtin_names = {"size1",   "size2",   "size3", "size4", "size2le",
                                                            "size3le", "size4le", "lf",    "crlf",  "nul",
                                                            "end",     "fixed",   "none",  "json",  "auto"};

struct AddedRules {
  std::mutex mutex;
  std::map<std::string, FramingFactory, std::less<>> factories;
};

AddedRules& added_rules() {
  static AddedRules rules;
  return rules;
}

std::pair<std::string_view, std::string_view> name_and_argument(std::string_view text) {
  const std::size_t colon = text.find(':');
  return {text.substr(0, colon), colon == std::string_view::npos ? std::string_view() : text.substr(colon + 1)};
}

Result<Rule> parse_terminator(std::string_view hex) {
  if (hex.empty() || hex.size() % 2 != 0 || std::ranges::any_of(hex, [](char c) { return hex_value(c) < 0; })) {
    return Error(ErrorCode::invalid_argument,
                 concat("frame=end needs pairs of hexadecimal digits, as in end:0d0a, not ", in_quotes(hex)));
  }
  Rule rule{.kind = Kind::end};
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    rule.terminator += static_cast<char>(hex_value(hex[i]) * 16 + hex_value(hex[i + 1]));
  }
  return rule;
}

Result<Rule> parse_fixed_size(std::string_view digits) {
  std::size_t size = 0;
  const char* first = digits.data();
  const auto [end, failure] = std::from_chars(first, first + digits.size(), size);
  if (failure != std::errc() || end != first + digits.size() || size == 0 || size > largest_fixed_size) {
    return Error(ErrorCode::invalid_argument, concat("frame=fixed needs a size from 1 to ", largest_fixed_size,
                                                     " bytes, as in fixed:128, not ", in_quotes(digits)));
  }
  return Rule{.kind = Kind::fixed, .size = size};
}

Error unknown_rule(std::string_view text) {
  const std::scoped_lock lock(added_rules().mutex);
  std::vector<std::string_view> names(builtin_names.begin(), builtin_names.end());
  for (const auto& added : added_rules().factories) names.emplace_back(added.first);
  const std::string suggestion = did_you_mean(name_and_argument(text).first, names);
  std::ranges::replace(names, std::string_view("end"), std::string_view("end:HEX"));
  std::ranges::replace(names, std::string_view("fixed"), std::string_view("fixed:N"));
  return {ErrorCode::invalid_argument, concat(in_quotes(text), " is not a frame rule", suggestion.empty() ? "." : "",
                                              suggestion, " The rules are ", listed(names, "and", 32))};
}

}  // namespace

Framing::~Framing() = default;

Result<Rule> parse_rule(std::string_view text) {
  const auto [name, argument] = name_and_argument(text);
  if (name == "end") return parse_terminator(argument);
  if (name == "fixed") return parse_fixed_size(argument);
  if (text == "lf") return parse_terminator("0a");
  if (text == "crlf") return parse_terminator("0d0a");
  if (text == "nul") return parse_terminator("00");
  if (text == "none") return Rule{.kind = Kind::none};
  if (text == "json") return Rule{.kind = Kind::json};
  if (text == "auto") return Rule{.kind = Kind::automatic};
  if (text.size() > 4 && text.starts_with("size") && text[4] >= '1' && text[4] <= '4') {
    const std::string_view order = text.substr(5);
    const auto width = static_cast<std::size_t>(text[4] - '0');
    if (order.empty() || order == "be" || order == "le") return Rule{Kind::size, width, order == "le" && width > 1};
  }
  return unknown_rule(text);
}

std::string name_of(const Rule& rule) {
  switch (rule.kind) {
    case Kind::size: return concat("size", rule.size, rule.little_endian ? "le" : "");
    case Kind::fixed: return concat("fixed:", rule.size);
    case Kind::none: return "none";
    case Kind::json: return "json";
    case Kind::automatic: return "auto";
    case Kind::end: break;
  }
  const std::string hex = to_hex(rule.terminator);
  if (hex == "0a") return "lf";
  if (hex == "0d0a") return "crlf";
  return hex == "00" ? "nul" : concat("end:", hex);
}

Result<SharedFraming> parse_framing(std::string_view text) {
  const auto [name, argument] = name_and_argument(text);
  FramingFactory factory;
  {
    const std::scoped_lock lock(added_rules().mutex);
    const auto added = added_rules().factories.find(name);
    if (added != added_rules().factories.end()) factory = added->second;
  }
  if (factory) {
    Result<SharedFraming> made = factory(argument);
    if (made && !*made) return Error(ErrorCode::invalid_argument, concat("the factory of frame=", name, " gave null"));
    return made;
  }
  const Result<Rule> rule = parse_rule(text);
  if (!rule) return rule.error();
  return make_framing(*rule);
}

Result<void> register_framing(std::string_view name, FramingFactory factory) {
  if (name.empty() || !std::ranges::all_of(name, [](char c) { return is_identifier_byte(c) || c == '-'; })) {
    return Error(ErrorCode::invalid_argument,
                 concat("a frame rule is named with letters, digits, _ and -, unlike ", in_quotes(name)));
  }
  if (name == "end" || name == "fixed" || parse_rule(name)) {
    return Error(ErrorCode::invalid_argument, concat(in_quotes(name), " is a built-in frame rule"));
  }
  if (!factory) return Error(ErrorCode::invalid_argument, concat("the frame rule ", name, " needs a factory"));
  const std::scoped_lock lock(added_rules().mutex);
  added_rules().factories.insert_or_assign(std::string(name), std::move(factory));
  return {};
}

}  // namespace waybill
