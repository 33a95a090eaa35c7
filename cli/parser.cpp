// CLI11 sorts the words into options and operands. What they hold is checked here, to word the errors.
#include "parser.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "text/quantities.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

Error misuse(std::string reason) { return {ErrorCode::invalid_argument, std::move(reason)}; }

Error bad_value(const Option& option, std::string_view expected, std::string_view value) {
  return misuse(
      concat(option.name, " takes ", expected, ", not ", in_quotes(value), did_you_mean(value, option.choices)));
}

Result<std::uint64_t> whole_number(const Option& option, std::string_view text) {
  const bool is_size = option.value == "SIZE";
  const std::optional<std::uint64_t> number =
      is_size ? std::optional<std::uint64_t>(parse_size(text)) : parse_count(text);
  if (number && *number >= option.least && *number <= option.most) return *number;
  if (is_size) return bad_value(option, size_examples, text);
  const bool bounded = option.most != std::numeric_limits<std::uint64_t>::max();
  return bad_value(option, concat("a whole number from ", option.least, bounded ? concat(" to ", option.most) : ""),
                   text);
}

std::optional<double> seconds_in(std::string_view text) {
  const std::optional<std::chrono::duration<double>> time = parse_duration(text);
  return time ? std::optional(time->count()) : std::nullopt;
}

Result<double> real_number(const Option& option, std::string_view text) {
  const bool is_time = option.value == "SECONDS";
  const std::optional<double> number = is_time ? seconds_in(text) : parse_number(text, "Hz");
  if (number && (*number > 0 || option.least == 0)) return *number;
  return bad_value(option, is_time ? duration_examples : "a number above 0", text);
}

Result<void> store(const Option& option, const std::string& value, Arguments& arguments) {
  if (const auto* flag = std::get_if<Option::Flag>(&option.target)) {
    if (value != "true") return misuse(concat(option.name, " takes no value"));
    arguments.** flag = true;
  } else if (value.empty() || value.starts_with("--")) {
    return misuse(concat(option.name, " needs a value: ", option.name, " ", option.value));
  } else if (const auto* text = std::get_if<Option::Text>(&option.target)) {
    if (!option.choices.empty() && std::ranges::find(option.choices, value) == option.choices.end()) {
      return bad_value(option, listed(option.choices, "or"), value);
    }
    if (!(arguments.**text).empty() && arguments.**text != value) return misuse(concat(option.name, " is given twice"));
    arguments.** text = value;
  } else if (const auto* texts = std::get_if<Option::Texts>(&option.target)) {
    for (const std::string_view part : split(value, ',')) (arguments.**texts).emplace_back(part);
  } else if (const auto* whole = std::get_if<Option::Whole>(&option.target)) {
    const Result<std::uint64_t> number = whole_number(option, value);
    if (!number) return number.error();
    arguments.** whole = *number;
  } else if (const auto* real = std::get_if<Option::Real>(&option.target)) {
    const Result<double> number = real_number(option, value);
    if (!number) return number.error();
    arguments.** real = *number;
  } else {
    if (value.find('=') == std::string::npos) return misuse("--option takes KEY=VALUE, such as frame=lf");
    arguments.link_options.push_back({arguments.operands.size(), value});
  }
  return {};
}

Error unknown_option(const Command& command, std::string_view word) {
  // What follows `=` may be a secret.
  const std::string_view name = word.substr(0, word.find('='));
  const std::string_view bare = name.substr(std::min(name.find_first_not_of('-'), name.size()));
  std::vector<std::string_view> names;
  for (const Option& option : command.options) names.push_back(option.name.substr(2));

  std::string_view meant = nearest(bare, names);
  for (const std::string_view longer : names) {
    if (meant.empty() && bare.size() > 1 && longer.starts_with(bare)) meant = longer;
  }
  std::string advice = meant.empty() ? "" : concat("; did you mean \"--", meant, "\"?");
  for (const Entry& entry : address_options()) {
    if (command.operands.starts_with("ADDRESS") && entry.term.starts_with(concat(bare, '='))) {
      advice = concat("; that belongs to the address: --option ", entry.term);
    }
  }
  return misuse(concat(command.name, " has no option ", in_quotes(name), advice));
}

Result<void> check_operands(const Command& command, const std::vector<std::string>& operands) {
  const std::vector<std::string_view> expected = split(command.operands);
  const auto least = std::ranges::count_if(expected, [](std::string_view name) { return !name.starts_with('['); });
  const std::string usage = concat("waybill ", command.name, expected.empty() ? "" : " ", command.operands);
  if (std::ssize(operands) < least) {
    return misuse(concat(command.name, " needs ", operands.empty() ? "" : "another ", expected[operands.size()],
                         ", as in: ", command.examples.front().term));
  }
  if (operands.size() > expected.size() && !command.operands.ends_with("...]")) {
    return misuse(concat("too many arguments for: ", usage));
  }
  return {};
}

Result<void> check_together(const Arguments& given) {
  const bool schema = !given.schema.empty();
  const std::string_view not_json = given.text ? "--text" : "--hex";
  const std::array<std::tuple<bool, std::string_view, std::string_view>, 10> clashes{{
      {given.text && given.hex, "--text", "--hex"},
      {given.pretty && given.compact, "--pretty", "--compact"},
      {given.loop && given.repeat, "--loop", "--repeat"},
      {given.wait && given.count, "--wait", "--count"},
      {(given.text || given.hex) && schema, not_json, "--schema"},
      {(given.text || given.hex) && !given.type.empty(), not_json, "--type"},
      {(given.text || given.hex) && !given.classes.empty(), not_json, "--class"},
      {(given.text || given.hex) && given.each, not_json, "--each"},
      {(given.text || given.hex) && given.pretty, not_json, "--pretty"},
      {(given.text || given.hex) && given.strict, not_json, "--strict"},
  }};
  for (const auto& [clash, one, other] : clashes) {
    if (clash) return misuse(concat(one, " and ", other, " cannot be used together"));
  }
  return {};
}

void declare(CLI::App& app, const Command& command) {
  app.set_help_flag();
  app.allow_extras();
  app.allow_windows_style_options(false);
  app.add_option("operands")->expected(0, -1)->allow_extra_args();
  for (const Option& option : command.options) {
    const std::string names = concat(option.letter, option.letter.empty() ? "" : ",", option.name);
    (option.value.empty() ? app.add_flag(names) : app.add_option(names))->take_all();
  }
}

const Option* find_option(const Command& command, std::string_view name) {
  const auto found = std::ranges::find_if(
      command.options, [&](const Option& option) { return option.name == name || option.letter == name; });
  return found != command.options.end() ? &*found : nullptr;
}

}  // namespace

Result<Arguments> parse_arguments(const Command& command, std::vector<std::string> words) {
  const Option* last = words.empty() || words.back().empty() ? nullptr : find_option(command, words.back());
  if (last != nullptr && !last->value.empty() && std::ranges::find(words, "--") == words.end()) {
    return misuse(concat(last->name, " needs a value: ", last->name, " ", last->value));
  }
  CLI::App app;
  declare(app, command);
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return misuse(error.what());
  }
  for (const std::string& extra : app.remaining()) {
    if (extra != "--") return unknown_option(command, extra);
  }

  Arguments arguments;
  std::map<const CLI::Option*, std::size_t> taken;
  for (const CLI::Option* given : app.parse_order()) {
    const std::size_t index = taken[given]++;
    const std::string value = index < given->results().size() ? given->results()[index] : "";
    const Option* option = find_option(command, given->get_name());
    if (option == nullptr) {
      arguments.operands.push_back(value);
    } else if (const Result<void> stored = store(*option, value, arguments); !stored) {
      return stored.error();
    }
  }
  if (arguments.help) return arguments;
  if (const Result<void> counted = check_operands(command, arguments.operands); !counted) return counted.error();
  if (const Result<void> agreed = check_together(arguments); !agreed) return agreed.error();
  return arguments;
}

}  // namespace waybill::cli
