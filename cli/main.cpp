#include <algorithm>
#include <cstddef>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "help.hpp"
#include "output/console.hpp"
#include "parser.hpp"
#include "system.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

Exit refuse(const Error& error, std::string_view command) {
  report(error);
  note(concat("See waybill ", command, command.empty() ? "" : " ", "--help."));
  return Exit::usage;
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

Exit run(std::vector<std::string> words) {
  set_up_console({});
  if (words.empty()) {
    (void)write_all(standard_error, overview());
    return Exit::usage;
  }
  if (words[0] == "--version" || words[0] == "-V") return print_last("waybill " WAYBILL_VERSION "\n");
  if (asks_for_help(words[0])) words[0] = "help";
  if (words.size() == 2 && (words[0] == "schema" || words[0] == "log") && asks_for_help(words[1]))
    words = {"help", words[0]};

  const Result<const Command*> command = take_command(words);
  if (!command) return refuse(command.error(), "");
  const Result<Arguments> arguments = parse_arguments(**command, std::move(words));
  if (!arguments) return refuse(arguments.error(), (*command)->name);
  if (arguments->help) return print_last(help_for(**command));
  set_up_console(*arguments);
  return (*command)->run(*arguments);
}

}  // namespace
}  // namespace waybill::cli

int main(int argc, char** argv) {
  using namespace waybill::cli;
  try {
    return static_cast<int>(run(start_process({argv, static_cast<std::size_t>(argc)})));
  } catch (const std::bad_alloc&) {
    (void)write_all(standard_error, "error: out of memory\n");
    return static_cast<int>(Exit::failed);
  }
}
