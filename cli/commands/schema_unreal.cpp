// waybill schema from-unreal, and waybill schema unreal.
#include <waybill/schema/unreal.hpp>

#include "commands/commands.hpp"
#include "input/input.hpp"
#include "input/schemas.hpp"
#include "output/console.hpp"
#include "output/display.hpp"
#include "system.hpp"

namespace waybill::cli {

Exit run_schema_from_unreal(const Arguments& arguments) {
  Result<std::string> text = schema_text_of_headers(arguments.operands, arguments.max_file.value_or(limits::max_file));
  if (!text) return fail(text.error());
  if (!text->ends_with('\n')) *text += '\n';
  const bool to_screen = arguments.output.empty() && (is_terminal(standard_output) || output_has_colour());
  return print_last(to_screen ? json_for_terminal(*text, output_has_colour()) : *text, arguments.output);
}

Exit run_schema_unreal(const Arguments& arguments) {
  const std::string name = arguments.operands.empty() ? "-" : arguments.operands[0];
  const std::uint64_t max_file = arguments.max_file.value_or(limits::max_file);
  Buffer text;
  if (const Result<void> read = read_schema_text(name, text, max_file); !read) return fail(read.error());

  UnrealHeaderOptions wanted{.module_name = arguments.module_name, .messages = arguments.classes};
  if (!arguments.output.empty() && arguments.output != "-") {
    const std::string file = arguments.output.substr(arguments.output.find_last_of("/\\") + 1);
    wanted.file = file.substr(0, file.rfind('.'));
  }
  std::vector<Error> warnings;
  const Result<std::string> header =
      unreal_header_for({text.view(), input_name(name)}, wanted, {.warnings = &warnings, .max_file = max_file});
  if (!header) {
    const Exit status = fail(without_hidden_line(header.error()));
    for (const Error& refusal : warnings) fail(without_hidden_line(refusal));
    return status;
  }
  for (const Error& warning : warnings) warn(without_hidden_line(warning).message());
  return print_last(*header, arguments.output);
}

}  // namespace waybill::cli
