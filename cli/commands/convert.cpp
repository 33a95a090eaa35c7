#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "commands/commands.hpp"
#include "input/documents.hpp"
#include "input/input.hpp"
#include "json/layout.hpp"
#include "json/locator.hpp"
#include "json/reader.hpp"
#include "output/console.hpp"
#include "output/display.hpp"
#include "output/excerpt.hpp"
#include "system.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

/// Rewrites a list element by element: JSON Lines, or the rows of an array whose class is named.
class Rows {
 public:
  Rows(Documents& documents, const DocumentRules& rules, std::string_view text)
      : documents_(&documents), reader_(rules.strict, rules.max_depth), first_(reader_.start(text)) {}

  /// An empty array counts: it is a table with no rows.
  [[nodiscard]] bool is_array_of_objects() const {
    if (first_ == nullptr || reader_.peek(first_) != '[') return false;
    const char inside = reader_.peek(reader_.skip_space(first_ + 1));
    return inside == '{' || inside == ']';
  }

  [[nodiscard]] bool is_one_value() const {
    json::Reader trial(reader_.strict(), reader_.depth_left());
    return trial.finish(trial.skip_value(trial.start({first_, reader_.end()})));
  }

  Result<void> rewrite(bool lines, Buffer& out, std::vector<Error>& warnings) {
    if (first_ == nullptr) return reader_.error();
    json::Locator locator(reader_.begin(), reader_.begin(), reader_.end(), {});
    std::optional<Error> fault;
    const auto rewrite_row = [&](const char* at) -> const char* {
      const char* const after = reader_.skip_value(at);
      if (after == nullptr) return nullptr;
      if (out.size() > 1) out.append(",");
      std::vector<Error> found;
      const Result<void> done = documents_->rewrite({at, after}, out, found);
      for (const Error& warning : found) {
        if (warnings.size() < most_warnings) warnings.push_back(placed_in_whole(warning, locator.place_of(at)));
      }
      if (!done) fault = placed_in_whole(done.error(), locator.place_of(at));
      return done ? after : nullptr;
    };

    out.append("[");
    const char* at = lines ? first_ : reader_.each_item(first_, ']', rewrite_row);
    while (lines && at != nullptr && (at = reader_.skip_between_documents(at)) != reader_.end()) at = rewrite_row(at);
    if (!reader_.finish(at)) return fault ? *fault : reader_.error();
    out.append("]");
    return {};
  }

 private:
  static constexpr std::size_t most_warnings = 1000;

  Documents* documents_;
  json::Reader reader_;
  const char* first_;
};

bool is_named_for_lines(std::string_view name) {
  const std::string_view ending = name.substr(std::min(name.rfind('.'), name.size()));
  return equal_ignoring_case(ending, ".jsonl") || equal_ignoring_case(ending, ".ndjson");
}

Result<void> rewrite(Documents& documents, const DocumentRules& rules, bool lines, std::string_view text, Buffer& out,
                     std::vector<Error>& warnings) {
  if (lines && documents.expects_list()) {
    Rows rows(documents, rules, text);
    if (!documents.take_as_elements(text) && !rows.is_one_value()) return rows.rewrite(true, out, warnings);
  } else if (lines || documents.takes_rows()) {
    Rows rows(documents, rules, text);
    // A file that is named for lines may hold its records as one array.
    const bool array = rows.is_array_of_objects() && (!lines || rows.is_one_value());
    if (lines || array) return rows.rewrite(!array, out, warnings);
  }
  return documents.rewrite(text, out, warnings);
}

Error with_advice(const Error& error) {
  std::string reason = error.reason();
  if (reason.ends_with("(limit: max_depth)")) reason += "; raise it with --max-depth";
  if (reason.starts_with("a second document")) reason = "a second document starts here; for JSON Lines, add --lines";
  return {error.code(), std::move(reason), error.place()};
}

Exit write(Buffer& out, const Arguments& arguments) {
  using Style = json::Layout::Style;
  const bool to_screen = arguments.output.empty() && is_terminal(standard_output);
  const Style pretty = arguments.dialect == "unreal" ? Style::unreal : Style::pretty;
  const Style style = wants_pretty(arguments) ? pretty : Style::compact;
  json::lay_out(out, 0, {style, arguments.crlf});
  if (style != Style::unreal || to_screen) out.append(arguments.crlf ? "\r\n" : "\n");
  const bool coloured = arguments.output.empty() && output_has_colour();
  return to_screen || coloured ? print_last(json_for_terminal(out.view(), coloured))
                               : print_last(out.view(), arguments.output);
}

}  // namespace

Exit run_convert(const Arguments& arguments) {
  for (const auto& [option, value] :
       {std::pair{"--type", &arguments.type}, std::pair{"--envelope", &arguments.envelope},
        std::pair{"--naming", &arguments.naming}}) {
    if (!value->empty() && arguments.schema.empty()) {
      return fail({ErrorCode::invalid_argument, concat(option, " needs --schema FILE, which defines the classes")});
    }
  }
  DocumentRules rules{.schema = arguments.schema,
                      .type = arguments.type,
                      .strict = arguments.strict,
                      .max_depth = static_cast<std::size_t>(arguments.max_depth.value_or(limits::max_depth))};
  choose_style(rules, arguments.envelope, arguments.naming, arguments.dialect);
  Documents documents(rules);
  if (const Exit prepared = documents.prepare(); prepared != Exit::done) return prepared;

  const std::string name = arguments.operands.empty() ? "-" : arguments.operands[0];
  Buffer text;
  if (const Result<void> read = read_whole(name, text, arguments.max_file.value_or(limits::max_file)); !read) {
    return fail(read.error());
  }
  constexpr std::size_t long_file = std::size_t{32} << 20;
  if (text.size() >= long_file)
    start_progress(concat("converting ", input_name(name), " (", rough_size(text.size()), ")"));

  Buffer out;
  std::vector<Error> warnings;
  const bool lines = arguments.lines || is_named_for_lines(name);
  const Result<void> rewritten = rewrite(documents, rules, lines, text.view(), out, warnings);
  for (const Error& warning : warnings) warn(warning.in(input_name(name)).message());
  if (!rewritten) {
    report(with_advice(rewritten.error()).in(input_name(name)), excerpt_of(text.view(), rewritten.error().place()));
    return Exit::failed;
  }
  if (trimmed(text.view()).empty()) warn(concat(input_name(name), ": the file is empty"));
  text = Buffer();
  return write(out, arguments);
}

}  // namespace waybill::cli
