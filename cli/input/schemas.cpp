#include "input/schemas.hpp"

#include <waybill/codec/convert.hpp>
#include <waybill/unreal/headers.hpp>

#include "input/input.hpp"
#include "output/console.hpp"

namespace waybill::cli {
namespace {

std::filesystem::path path_named(const std::string& name) { return std::u8string(name.begin(), name.end()); }

}  // namespace

Result<std::string> schema_text_of_headers(std::span<const std::string> names, std::uint64_t max_file) {
  std::vector<std::filesystem::path> paths;
  for (const std::string& name : names) paths.push_back(path_named(name));
  std::vector<Error> warnings;
  const Result<Value> schema = unreal::schema_from_headers(paths, {&warnings, max_file});
  for (const Error& warning : warnings) warn(warning.message());
  if (!schema) return schema.error();
  return to_json(*schema, {.pretty = true});
}

Result<void> read_schema_text(const std::string& name, Buffer& out, std::uint64_t max_file) {
  if (name == "-" || !unreal::is_source(path_named(name))) return read_whole(name, out, max_file);
  const Result<std::string> text = schema_text_of_headers({&name, 1}, max_file);
  if (!text) return text.error();
  out.clear();
  out.append(*text);
  return {};
}

Error without_hidden_line(const Error& error) {
  const Place& place = error.place();
  if (!unreal::is_source(path_named(place.source))) return error;
  return {error.code(), error.reason(), {.source = place.source, .path = place.path}};
}

}  // namespace waybill::cli
