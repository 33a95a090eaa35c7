// How data looks on standard output.
#pragma once

#include <string>
#include <string_view>

#include "arguments.hpp"

namespace waybill::cli {

/// Whether JSON for standard output, or for the file that `-o` names, is to be indented.
bool wants_pretty(const Arguments& arguments);

/// Valid JSON with the same meaning, and with escapes for the characters that could steer a terminal.
std::string json_for_terminal(std::string_view json, bool coloured);

/// Text on one line. Control characters other than tabs, and stray bytes, become escapes.
std::string one_line(std::string_view text);

}  // namespace waybill::cli
