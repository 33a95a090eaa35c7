#include "protocol/json_rpc.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <waybill/codec/convert.hpp>
#include <waybill/codec/json_text.hpp>

#include "link/format.hpp"
#include "protocol/cbor_rpc.hpp"
#include "protocol/json_parts.hpp"
#include "text/text.hpp"

namespace waybill::protocol {
namespace {

namespace format = links::format;
using Kind = RpcMessage::Kind;

constexpr std::string_view version_key = R"("jsonrpc")";
constexpr std::string_view before_id = R"({"jsonrpc":"2.0","id":)";
constexpr std::size_t longest_id = 1024;

struct KnownCode {
  RpcCode wire;
  ErrorCode code;
  std::string_view message;  ///< The specification's words. Without any, the reason stands there.
};

constexpr std::array<KnownCode, 8> known_codes{{
    {RpcCode::parse_error, ErrorCode::syntax, "Parse error"},
    {RpcCode::invalid_request, ErrorCode::unsupported, "Invalid Request"},
    {RpcCode::method_not_found, ErrorCode::unhandled, "Method not found"},
    {RpcCode::invalid_params, ErrorCode::invalid_argument, "Invalid params"},
    {RpcCode::internal_error, ErrorCode::exception, ""},
    {RpcCode::failed, ErrorCode::refused, ""},
    {RpcCode::unanswered, ErrorCode::unanswered, ""},
    {RpcCode::limit, ErrorCode::limit, ""},
}};

const KnownCode* known_code(std::int64_t wire) {
  for (const KnownCode& known : known_codes) {
    if (static_cast<std::int64_t>(known.wire) == wire) return &known;
  }
  return nullptr;
}

bool skip(std::string_view& text, std::string_view prefix) noexcept {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::size_t digits_at_start(std::string_view text) noexcept {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
}

std::optional<RpcMessage> parse_own_layout(std::string_view text) noexcept {
  if (!skip(text, before_id) || !text.ends_with('}')) return std::nullopt;
  text.remove_suffix(1);
  RpcMessage message{.id = text.substr(0, digits_at_start(text)), .is_trusted = true};
  if (message.id.empty() || message.id.size() > 19 || message.id[0] == '0') return std::nullopt;
  text.remove_prefix(message.id.size());
  if (skip(text, R"(,"result":)")) {
    message.kind = Kind::response;
    message.result = text;
    return text.empty() ? std::nullopt : std::optional(message);
  }
  if (!skip(text, R"(,"method":)") || !text.starts_with('"')) return std::nullopt;
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\\') ++end;
  message.method = text.substr(0, end + 1);
  text.remove_prefix(message.method.size());
  if (!message.method.ends_with('"') || !skip(text, R"(,"params":)") || !text.starts_with('{')) return std::nullopt;
  message.kind = Kind::request;
  message.params = text;
  return message;
}

bool is_valid_id(std::string_view id) {
  const bool is_scalar = id == "null" || id[0] == '"' || id[0] == '-' || is_digit(id[0]);
  return is_scalar && id.size() <= longest_id && check_json(id, {.strict = true});
}

std::string_view fault_of_request(const RpcMessage& message, std::string_view version) {
  if (version != R"("2.0")") return R"(jsonrpc must be "2.0")";
  if (!message.method.starts_with('"')) return "method must be a string";
  const bool is_structured =
      message.params.empty() || message.params[0] == '{' || message.params[0] == '[' || format::is_cbor(message.params);
  return is_structured || message.params == "null" ? "" : "params must be an object or an array";
}

bool split_json(std::string_view text, RpcMessage& message, std::string_view& version, bool& repeats) {
  Parts members(text);
  if (!members.is_object() || format::is_enveloped(text) || text.find(version_key) == std::string_view::npos)
    return false;
  while (members.next()) {
    std::string_view* const part = message.part_called(members.key(), version);
    if (part != nullptr && !std::exchange(*part, members.value()).empty()) repeats = true;
  }
  return members.is_whole();
}

void append_all(Buffer& out, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) out.append(part);
}

bool is_written_in_brackets(const Type& type) {
  const Type::Kind kind = type.kind();
  if (kind == Type::Kind::optional || kind == Type::Kind::pointer) return is_written_in_brackets(*type.element());
  return kind == Type::Kind::array || kind == Type::Kind::tuple;
}

bool is_scalar(const Type& type) {
  const Type::Kind kind = type.kind();
  if (kind == Type::Kind::optional || kind == Type::Kind::pointer || kind == Type::Kind::converted) {
    return is_scalar(*type.element());
  }
  return kind <= Type::Kind::time_point;
}

Result<std::string_view> fields_by_position(const Type& type, Parts& elements, std::string& storage) {
  const std::span<const Field> fields = type.fields();
  Buffer object;
  object.append("{");
  for (std::size_t count = 0; elements.next(); ++count) {
    if (count == fields.size()) {
      return Error(ErrorCode::out_of_range, concat(type.name(), " takes ", fields.size(), " parameters at most"));
    }
    if (count != 0) object.append(",");
    append_string(object, fields[count].key());
    append_all(object, {":", elements.value()});
  }
  if (!elements.is_whole()) return Error(ErrorCode::syntax, "the parameters are not JSON");
  object.append("}");
  return std::string_view(storage = object.view());
}

}  // namespace

std::string_view* RpcMessage::part_called(std::string_view key, std::string_view& version) noexcept {
  if (key == "jsonrpc") return &version;
  if (key == "id") return &id;
  if (key == "method") return &method;
  if (key == "params") return &params;
  if (key == "result") return &result;
  return key == "error" ? &error : nullptr;
}

RpcMessage RpcMessage::parse(std::string_view text, bool trusting) {
  if (std::optional<RpcMessage> own = trusting ? parse_own_layout(text) : std::nullopt) return std::move(*own);
  RpcMessage message;
  std::string_view version;
  bool repeats = false;
  const bool is_whole =
      format::is_cbor(text) ? split_cbor(text, message, version, repeats) : split_json(text, message, version, repeats);
  const bool is_response = message.method.empty() && (!message.result.empty() || !message.error.empty());
  if (version.empty()) return {};
  if (!is_whole) return {is_response ? Kind::other : Kind::broken};
  if (is_response) {
    // Some libraries write the one that does not apply as null.
    if (message.error == "null") message.error = {};
    const bool is_clear =
        message.error.empty() ? !message.result.empty() : message.result.empty() || message.result == "null";
    message.kind = is_clear && !repeats && !message.id.empty() ? Kind::response : Kind::other;
    return message;
  }
  message.fault = repeats ? "a key appears twice" : fault_of_request(message, version);
  if (!message.id.empty() && (repeats || !is_valid_id(message.id))) {
    if (!repeats) message.fault = "id must be null, a number, or a string of at most 1 KiB";
    message.id = {};
  }
  message.kind = message.fault.empty() ? Kind::request : Kind::invalid;
  return message;
}

bool is_batch(std::string_view text) {
  Parts elements(text);
  if (!elements.is_array() || text.find(version_key) == std::string_view::npos) return false;
  while (elements.next()) {
    const Kind kind = RpcMessage::parse(elements.value(), false).kind;
    if (kind != Kind::other && kind != Kind::response) return true;
  }
  return !elements.is_whole();
}

std::optional<std::uint64_t> number_in(std::string_view id) noexcept {
  if (id.size() > 2 && id.front() == '"') id = id.substr(1, id.size() - 2);
  std::uint64_t number = 0;
  const auto [end, fault] = std::from_chars(id.data(), id.data() + id.size(), number);
  const std::string_view rest(end, id.data() + id.size());
  const bool is_whole = rest.empty() || (rest[0] == '.' && rest.find_first_not_of('0', 1) == std::string_view::npos);
  return fault == std::errc() && is_whole ? std::optional(number) : std::nullopt;
}

Result<void> write_request(Buffer& out, std::uint64_t id, std::string_view method, detail::Reference params,
                           const WriteOptions& options) {
  if (id != 0) {
    std::array<char, 20> digits{};
    const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), id).ptr;
    append_all(out, {before_id, {digits.data(), end}, R"(,"method":)"});
  } else {
    out.append(R"({"jsonrpc":"2.0","method":)");
  }
  append_string(out, method);
  const std::size_t before_params = out.size();
  out.append(R"(,"params":)");
  const std::size_t start = out.size();
  if (Result<void> written = format::append_bare(format::held_in(params), out, options); !written) return written;
  // Parameters are an object or an array, so a lone value goes by position.
  if (const std::string_view written = out.view().substr(start); written == "null") {
    out.resize(before_params);
  } else if (format::opening_of(written) == links::Opening::other) {
    const std::string value(written);
    out.resize(start);
    append_all(out, {"[", value, "]"});
  }
  out.append("}");
  return {};
}

Result<void> write_result(Buffer& out, std::string_view id, detail::Reference result, const WriteOptions& options) {
  append_all(out, {before_id, id, R"(,"result":)"});
  if (result.type == nullptr) {
    out.append("null");
  } else if (Result<void> written = format::append_bare(result, out, options); !written) {
    return written;
  }
  out.append("}");
  return {};
}

void write_failure(Buffer& out, std::string_view id, const Failure& failure) {
  append_all(out, {before_id, id.empty() ? "null" : id, R"(,"error":)"});
  write_error_object(out, failure);
  out.append("}");
}

void write_error_object(Buffer& out, const Failure& failure) {
  const std::string_view standard = known_code(static_cast<std::int64_t>(failure.code))->message;
  const Error& error = failure.error;
  append_all(out, {R"({"code":)", std::to_string(static_cast<int>(failure.code)), R"(,"message":)"});
  append_string(out, standard.empty() ? std::string_view(error.reason()) : standard);
  if (!standard.empty() || !error.path().empty()) {
    out.append(R"(,"data":{"reason":)");
    append_string(out, error.reason());
    if (!error.path().empty()) {
      out.append(R"(,"path":)");
      append_string(out, error.path());
    }
    out.append("}");
  }
  out.append("}");
}

Error read_error_object(std::string_view text) {
  constexpr std::size_t longest_data = 400;
  const Result<Value> read = from_json<Value>(text);
  if (!read || !read->is_object()) return Error(concat("the call failed with ", in_quotes(text)));
  const Value& object = *read;
  const Value& data = object["data"];
  std::string reason = object.get<std::string>("message").value_or("the call failed");
  if (data["reason"].is_string()) {
    reason = data.get<std::string>("reason").value();
  } else if (!data.is_null()) {
    reason += concat(": ", shortened(to_json(data).value_or(""), longest_data));
  }
  if (reason.empty()) reason = "the call failed";
  const Result<std::int64_t> wire = object.get<std::int64_t>("code");
  const KnownCode* const known = wire ? known_code(*wire) : nullptr;
  if (wire && known == nullptr) reason += concat(" (code ", *wire, ")");
  return {known != nullptr ? known->code : ErrorCode::refused,
          reason,
          {.path = data.get<std::string>("path").value_or("")}};
}

Result<std::string_view> params_for(const Type& type, std::string_view params, std::string& storage) {
  if (params.empty() || params == "null") {
    if (type.kind() == Type::Kind::value || is_scalar(type)) return std::string_view("null");
    return std::string_view(is_written_in_brackets(type) ? "[]" : "{}");
  }
  if (params[0] != '[') return params;
  Parts elements(params);
  if (type.kind() == Type::Kind::record) return fields_by_position(type, elements, storage);
  if (!is_scalar(type)) return params;
  const std::string_view first = elements.next() ? elements.value() : "null";
  if (!elements.is_whole() && elements.next()) return Error(ErrorCode::out_of_range, "the method takes one parameter");
  return first;
}

}  // namespace waybill::protocol
