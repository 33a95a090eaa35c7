// The help and the man page.
#include "help.hpp"

#include <algorithm>

#include "commands/commands.hpp"
#include "output/console.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

constexpr std::size_t page_width = 80;
constexpr std::string_view about_hosts =
    "An empty HOST is this machine alone; a server on 0.0.0.0 takes peers from any. Port 0 picks a free one.";
constexpr std::string_view about_options =
    "Options follow the address as ?KEY=VALUE&KEY=VALUE, in quotes, or each as --option KEY=VALUE. The commonest:";

/// For text that starts at column `indent`.
std::string wrapped(std::string_view text, std::size_t indent = 0) {
  std::string lines;
  std::size_t column = indent;
  for (const std::string_view word : split(text)) {
    if (column > indent && column + 1 + word.size() >= page_width) {
      lines += concat('\n', std::string(indent, ' '));
      column = indent;
    }
    const std::string spaced = concat(column > indent ? " " : "", word);
    lines += spaced;
    column += spaced.size();
  }
  return lines + '\n';
}

std::string table(std::span<const Entry> entries) {
  std::size_t width = 0;
  for (const Entry& entry : entries) width = std::max(width, entry.term.size() + 2);
  std::string text;
  for (const Entry& entry : entries) {
    text += concat("  ", entry.term, std::string(width - entry.term.size(), ' '), wrapped(entry.meaning, width + 2));
  }
  return text;
}

std::string examples_text(std::span<const Entry> examples) {
  std::string text = examples.empty() ? "" : "\nExamples:\n";
  for (const Entry& example : examples) text += concat("  # ", example.meaning, "\n  ", example.term, '\n');
  return text;
}

std::vector<Entry> option_entries(const Command& command) {
  std::vector<Entry> entries;
  for (const Option& option : command.options) {
    entries.push_back({concat(option.letter, option.letter.empty() ? "" : ", ", option.name,
                              option.value.empty() ? "" : " ", option.value),
                       option.help});
  }
  return entries;
}

std::string synopsis(const Command& command) {
  return concat("waybill ", command.name, command.operands.empty() ? "" : " ", command.operands,
                command.options.size() > 1 ? " [OPTION...]" : "");
}

std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    if (c == '-' || c == '\'' || c == '~') {
      escaped += c == '-' ? "\\-" : (c == '~' ? "\\(ti" : "\\(aq");
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string roff_list(std::span<const Entry> entries) {
  std::string text;
  for (const Entry& entry : entries) text += concat(".TP\n\\fB", roff(entry.term), "\\fR\n", roff(entry.meaning), '\n');
  return text;
}

}  // namespace

std::string overview() {
  std::vector<Entry> entries;
  std::vector<Entry> examples;
  for (const Command& command : commands()) {
    entries.push_back({std::string(command.name), command.summary});
    if (command.operands.starts_with("ADDRESS")) examples.push_back(command.examples.front());
  }
  return concat("waybill: ", program_summary, "\n\nUsage: waybill COMMAND [ARGUMENT...]\n       waybill --version\n",
                "\nCommands:\n", table(entries), examples_text(examples),
                "\nwaybill COMMAND --help lists a command's options and the kinds of address.\n"
                "Exit status: 0 done, 1 bad data or a failed link, 2 wrong usage.\n");
}

std::string help_for(const Command& command) {
  std::string text = concat("Usage: ", synopsis(command), "\n\n", wrapped(command.description), "\nOptions:\n",
                            table(option_entries(command)));
  if (command.operands.starts_with("ADDRESS")) {
    text += concat("\nAddresses:\n", table(address_forms()), '\n', wrapped(concat(about_hosts, ' ', about_options)),
                   table(address_options()));
  }
  return text + examples_text(command.examples);
}

Exit run_help(const Arguments& arguments) {
  std::vector<std::string> words = arguments.operands;
  if (words.empty()) return print_last(overview());
  std::string group;
  for (const Command& command : commands()) {
    if (words.size() == 1 && command.name.starts_with(words[0] + ' ')) {
      group += concat(group.empty() ? "" : "\n", help_for(command));
    }
  }
  if (!group.empty()) return print_last(group);
  const Result<const Command*> command = take_command(words);
  return command ? print_last(help_for(**command)) : fail(command.error());
}

Exit run_man(const Arguments& /*arguments*/) {
  std::string page = concat(".TH WAYBILL 1 \"\" \"waybill " WAYBILL_VERSION "\"\n.nh\n.ad l\n.SH NAME\nwaybill \\- ",
                            program_summary, "\n.SH SYNOPSIS\n.nf\n");
  for (const Command& command : commands()) page += roff(synopsis(command)) + '\n';
  page +=
      "waybill \\-\\-version\n.fi\n.SH DESCRIPTION\n"
      "Waybill speaks the wire formats of Unreal's ObjectDeliverer plugin.\n"
      "Data goes to standard output, and status to standard error.\n"
      "A FILE of \\- is standard input, which is also read where no FILE is given.\n.SH COMMANDS\n";
  for (const Command& command : commands()) {
    std::vector<Entry> options = option_entries(command);
    options.pop_back();  // Every command has --help.
    page += concat(".SS \"", roff(synopsis(command)), "\"\n", roff(command.description), '\n', roff_list(options));
    if (!command.examples.empty()) page += concat(".PP\nExamples:\n", roff_list(command.examples));
  }
  page += concat(".SH ADDRESSES\n", roff(about_hosts), '\n', roff_list(address_forms()), ".PP\n", roff(about_options),
                 '\n', roff_list(address_options()), ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\n",
                 "Unless it is empty, turns colour off.\n.SH \"EXIT STATUS\"\n", roff_list(exit_statuses()));
  return print_last(page);
}

}  // namespace waybill::cli
