#include "output/display.hpp"

#include "system.hpp"
#include "text/json/lexical.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

std::string_view colour_of(std::string_view token, std::string_view rest) {
  if (token.front() == '"') return rest.starts_with(':') ? "\x1b[1;34m" : "\x1b[32m";
  return is_letter(token.front()) ? "\x1b[35m" : "\x1b[36m";
}

}  // namespace

bool wants_pretty(const Arguments& arguments) {
  return arguments.pretty || (!arguments.compact && arguments.output.empty() && is_terminal(standard_output));
}

std::string json_for_terminal(std::string_view json, bool coloured) {
  std::string shown;
  while (!json.empty()) {
    if (is_space(json.front()) || json::is_punctuation(json.front())) {
      shown += json.front();
      json.remove_prefix(1);
      continue;
    }
    const std::string_view token = json.substr(0, json::token_length(json));
    json.remove_prefix(token.size());
    shown += coloured ? concat(colour_of(token, json), printable(token), "\x1b[0m") : printable(token);
  }
  return shown;
}

std::string one_line(std::string_view text) {
  std::string line;
  for (std::size_t tab = 0; (tab = text.find('\t')) != std::string_view::npos; text.remove_prefix(tab + 1)) {
    line += printable(text.substr(0, tab)) + '\t';
  }
  return line + printable(text);
}

}  // namespace waybill::cli
