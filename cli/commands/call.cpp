#include <waybill/codec/convert.hpp>

#include "commands/commands.hpp"
#include "input/input.hpp"
#include "output/display.hpp"
#include "output/excerpt.hpp"
#include "output/watch.hpp"
#include "system.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

constexpr double default_call_timeout = 10;

/// Reports what is wrong with them.
std::optional<Value> read_parameters(const Arguments& arguments) {
  if (arguments.operands.size() < 3) return Value::object();
  Buffer input;
  const bool is_piped = arguments.operands[2] == "-";
  if (const Result<void> read = is_piped ? read_whole("-", input, limits::max_file) : Result<void>(); !read) {
    report(read.error());
    return std::nullopt;
  }
  const std::string_view text = is_piped ? input.view() : arguments.operands[2];
  Result<Value> parameters = from_json<Value>(text);
  if (parameters) return std::move(*parameters);
  report(parameters.error().in(is_piped ? input_name("-") : "JSON"), excerpt_of(text, parameters.error().place()));
  return std::nullopt;
}

Exit print_result(const Value& result, const Arguments& arguments) {
  const Result<std::string> json = to_json(result, {.pretty = wants_pretty(arguments)});
  if (!json) return fail(json.error());
  const bool decorated = is_terminal(standard_output) || output_has_colour();
  return print_last(concat(decorated ? json_for_terminal(*json, output_has_colour()) : *json, "\n"));
}

}  // namespace

Exit run_call(const Arguments& arguments) {
  Result<LinkAddress> address = LinkAddress::from(arguments);
  if (!address) return fail(address.error());
  if (address->is("record") || address->is("replay")) {
    return fail({ErrorCode::invalid_argument, "a recording cannot answer a call"});
  }
  const std::optional<Value> parameters = read_parameters(arguments);
  if (!parameters) return Exit::failed;
  address->only_send();
  Result<Link> link = address->open();
  if (!link) return fail(link.error());
  Watch watch(*link, *address);
  link->on_message([](const Delivery& /*not the answer*/) {});

  const Clock::duration time = duration_of(arguments.timeout.value_or(default_call_timeout));
  for (const auto deadline = Clock::now() + time;
       address->listens() && !link->connected() && Clock::now() < deadline;) {
    link->run_for(std::chrono::milliseconds(20));
  }
  std::optional<Result<Value>> result;
  link->call_async<Value>(arguments.operands[1], *parameters, time, [&](Result<Value> answer) {
    result = std::move(answer);
    link->stop();
  });
  while (!result) link->run();
  if (!*result) report(result->error());
  const Exit exit = *result ? print_result(**result, arguments) : Exit::failed;
  (void)watch.close(std::chrono::milliseconds(*result ? 250 : 0));
  return watch.file_failed() ? Exit::failed : exit;
}

}  // namespace waybill::cli
