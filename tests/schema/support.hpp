// A registry of one test's own, and short ways to load a schema into it and pass documents through.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <waybill/json.hpp>
#include <waybill/schema/tools.hpp>

#include "reflect/instances.hpp"
#include "support/results.hpp"

namespace waybill::test {

class Loaded {
 public:
  explicit Loaded(std::string_view text, std::string source = {})
      : root(load_schema({text, std::move(source)}, {.registry = &registry, .warnings = &warnings})) {}

  /// The text as the schema's root writes it back, or the path and cause of the error.
  std::string convert(std::string_view text, bool strict = false) const {
    if (!root) return root.error().message();
    const Type* chosen = root->type_for(from_json<Value>(text).value_or(Value::object()).kind());
    const Type& type = chosen != nullptr ? *chosen : type_of<Object>();
    detail::Temporary value(type);
    value.construct();
    const Result<void> read = detail::read_from(text, {&type, value.address()}, detail::Into::fresh,
                                                {.strict = strict, .registry = &registry});
    if (!read) return "error: " + read.error().path() + ": " + read.error().reason();
    return detail::write_json({&type, value.address()}, {}).value();
  }

  /// One a line.
  std::string warned() const {
    std::string text;
    for (const Error& warning : warnings) text += warning.path() + ": " + warning.reason() + "\n";
    return text;
  }

  Registry registry;
  std::vector<Error> warnings;
  Result<SchemaRoot> root;
};

inline testing::AssertionResult is_refusal(const std::string& written, std::string_view part) {
  if (written.starts_with("error: ") && written.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << written;
}

/// A schema whose root has the one property `v`.
inline std::string with_property(std::string_view schema, std::string_view definitions = "{}") {
  return R"({"title":"Root","properties":{"v":)" + std::string(schema) + R"(},"$defs":)" + std::string(definitions) +
         "}";
}

}  // namespace waybill::test
