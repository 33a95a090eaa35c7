// waybill schema from-unreal, and waybill schema unreal.
#include <waybill/core/limits.hpp>

#include "commands/commands.hpp"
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

}  // namespace waybill::cli
