#include "protocol/cbor_rpc.hpp"

#include <utility>
#include <vector>

#include <waybill/codec/cbor.hpp>

#include "link/format.hpp"
#include "protocol/json_parts.hpp"
#include "text/text.hpp"

namespace waybill::protocol {
namespace {

constexpr char cbor_null = '\xF6';
constexpr char array_of_one = '\x81';
constexpr unsigned byte_string_major = 2;
constexpr unsigned array_major = 4;

unsigned major_of(std::string_view item) { return static_cast<unsigned char>(item[0]) >> 5U; }

std::string as_cbor(std::string_view json) {
  Buffer cbor;
  json_to_cbor(json, cbor).value();
  return std::string(cbor.view());
}

/// Appends a map whose last value, written as null in `json`, is yet to come.
void open_map(Buffer& out, std::string_view json) {
  const std::string map = as_cbor(json);
  out.append(std::string_view(map).substr(0, map.size() - 1));
}

}  // namespace

bool split_cbor(std::string_view message, RpcMessage& parts, std::string_view& version, bool& repeats) {
  if (links::format::opening_of(message) != links::Opening::object) return false;
  bool is_sound = true;
  const auto take = [&](std::string_view key, std::string_view value) {
    std::string_view* const part = parts.part_called(key, version);
    if (part == nullptr) return;
    if (!part->empty()) return void(repeats = true);
    const bool is_payload = key == "result" ? value[0] != cbor_null : key == "params" && major_of(value) != array_major;
    if (is_payload && links::format::is_cbor(value)) return void(*part = value);
    if (!parts.owned) parts.owned = std::make_shared<std::list<std::string>>();
    if (is_payload && (key == "result" || major_of(value) == byte_string_major)) {
      return void(*part = parts.owned->emplace_back(concat(links::format::cbor_mark, value)));
    }
    Buffer json;
    is_sound = is_sound && cbor_to_json(std::as_bytes(std::span(value)), json);
    *part = parts.owned->emplace_back(json.view());
  };
  // Looking twice spares an ordinary message the conversions.
  bool has_version = false;
  const auto look = [&](std::string_view key, std::string_view /*value*/) {
    has_version = has_version || key == "jsonrpc";
  };
  return links::format::split_cbor(message, look) && has_version && links::format::split_cbor(message, take) &&
         is_sound;
}

Result<void> write_cbor_request(Buffer& out, std::uint64_t id, std::string_view method, detail::Reference params,
                                const WriteOptions& options) {
  Buffer name;
  append_string(name, method);
  open_map(out, concat(R"({"jsonrpc":"2.0","id":)", id, R"(,"method":)", name.view(), R"(,"params":null})"));
  const std::size_t start = out.size();
  Result<void> written = links::format::append_bare(links::format::held_in(params), out, options, links::Format::cbor);
  if (!written) return written;
  // Parameters are a map or an array, so a lone value goes by position.
  const std::string_view item = out.view().substr(start);
  if (links::format::is_cbor(item) || major_of(item) == byte_string_major || item[0] == cbor_null) return {};
  const std::string by_position = concat(array_of_one, item);
  out.resize(start);
  out.append(by_position);
  return {};
}

Result<void> write_cbor_result(Buffer& out, std::string_view id, detail::Reference result,
                               const WriteOptions& options) {
  open_map(out, concat(R"({"jsonrpc":"2.0","id":)", id, R"(,"result":null})"));
  if (result.type != nullptr) return links::format::append_bare(result, out, options, links::Format::cbor);
  out.append({&cbor_null, 1});
  return {};
}

void write_cbor_failure(Buffer& out, std::string_view id, const Failure& failure) {
  Buffer json;
  write_failure(json, id, failure);
  out.append(as_cbor(json.view()));
}

}  // namespace waybill::protocol
