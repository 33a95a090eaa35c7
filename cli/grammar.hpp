// The commands and their options, as one table for the parser, the help, the man page and the completions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <waybill/core/result.hpp>

#include "arguments.hpp"

namespace waybill::cli {

struct Option {
  using Flag = bool Arguments::*;
  using Text = std::string Arguments::*;
  using Texts = std::vector<std::string> Arguments::*;
  using Whole = std::optional<std::uint64_t> Arguments::*;
  using Real = std::optional<double> Arguments::*;
  using ForLink = std::vector<LinkOption> Arguments::*;

  std::string_view name;
  std::string_view value;  ///< As the help shows it. Empty for a flag.
  std::variant<Flag, Text, Texts, Whole, Real, ForLink> target;
  std::string_view help;
  std::string_view letter{};
  std::vector<std::string_view> choices{};
  std::uint64_t least = 0;
  std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
};

/// A row of a table in the help.
struct Entry {
  std::string term;
  std::string_view meaning;
};

struct Command {
  std::string_view name;      ///< One word or two.
  std::string_view operands;  ///< Such as `ADDRESS [FILE...]`, from which the parser counts them.
  std::string_view summary;
  std::string_view description;
  std::vector<Option> options;
  std::vector<Entry> examples;
  Exit (*run)(const Arguments&);
};

inline constexpr std::string_view program_summary = "see, send, convert and forward JSON messages";

std::span<const Command> commands();
std::span<const Entry> address_forms();
std::span<const Entry> address_options();
std::span<const Entry> exit_statuses();

/// The command that `words` start with, which lose its name.
Result<const Command*> take_command(std::vector<std::string>& words);

std::vector<std::string_view> split(std::string_view text, char separator = ' ');

}  // namespace waybill::cli
