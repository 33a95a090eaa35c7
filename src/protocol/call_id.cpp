#include "protocol/call_id.hpp"

#include <algorithm>

#include <waybill/codec/json_text.hpp>

#include "link/format.hpp"
#include "protocol/json_parts.hpp"
#include "text/text.hpp"

namespace waybill::protocol {
namespace {

constexpr std::string_view result_key = "CallResult";
constexpr std::string_view error_key = "CallError";
constexpr std::size_t longest_key_value = 1024;

std::string_view body_of(std::string_view text, const ReadOptions& options) {
  std::string storage;
  if (!links::format::peek(text, storage, options).class_name) return text;
  for (Parts members(text); members.next();) {
    if (equal_ignoring_case(members.key(), "Body") && members.value().starts_with('{')) return members.value();
  }
  return text;
}

/// Appends the object's members but for this key, each after a comma unless `out` ends with a brace.
void append_members(Buffer& out, std::string_view object, std::string_view but_for) {
  const std::size_t start = out.size();
  for (Parts members(object); members.next();) {
    if (equal_ignoring_case(members.key(), but_for)) continue;
    if (out.size() != start || !out.view().ends_with('{')) out.append(",");
    out.append({members.key().data() - 1, members.value().data() + members.value().size()});
  }
}

/// Puts the key first in the message's body. A field of that name gives way to it.
void append_with_key(Buffer& out, std::string_view message, std::string_view key, std::string_view id) {
  const std::string_view body = body_of(message, {});
  out.append({message.data(), body.data() + 1});
  append_string(out, key);
  out.append(":");
  out.append(id);
  append_members(out, body, key);
  out.append({body.data() + body.size() - 1, message.data() + message.size()});
}

/// A message of the class with this name, whose body is written already.
std::string message_called(std::string_view name, std::string_view body, const WriteOptions& options) {
  if (options.envelope == Envelope::never) return std::string(body);
  Buffer quoted;
  append_string(quoted, name);
  if (!options.tag.empty()) {
    Buffer tagged;
    append_with_key(tagged, body, options.tag, quoted.view());
    return std::string(tagged.view());
  }
  return concat(R"({"Type":)", quoted.view(), R"(,"Body":)", body, "}");
}

void append_wrapped(Buffer& out, std::string_view key, std::string_view id, std::string_view name,
                    std::string_view value, const WriteOptions& options) {
  append_with_key(out, message_called(name, concat("{\"", name, "\":", value, "}"), options), key, id);
}

}  // namespace

std::optional<KeyedMessage> KeyedMessage::parse(std::string_view text, std::string_view key,
                                                const ReadOptions& options) {
  KeyedMessage message{text, body_of(text, options), {}, {}};
  Parts members(message.body);
  while (members.is_object() && members.next()) {
    if (equal_ignoring_case(members.key(), key)) {
      message.key = members.key();
      message.id = members.value();
    }
    if (equal_ignoring_case(members.key(), result_key)) message.result = members.value();
    if (equal_ignoring_case(members.key(), error_key)) message.error = members.value();
  }
  // The id is copied into the answer.
  const bool is_sound = members.is_whole() && !message.id.empty() && message.id.size() <= longest_key_value;
  return is_sound && check_json(message.id, {.strict = true}) ? std::optional(message) : std::nullopt;
}

std::string_view KeyedMessage::without_key(std::string_view whole, const Type& type, std::string& storage) const {
  const Type& held = type.kind() == Type::Kind::pointer || type.kind() == Type::Kind::optional ? *type.element() : type;
  const auto is_the_key = [this](const Field& field) { return equal_ignoring_case(field.key(), key); };
  if (std::ranges::any_of(held.fields(), is_the_key)) return whole;
  Buffer rest;
  rest.append({whole.data(), body.data()});
  rest.append("{");
  append_members(rest, body, key);
  rest.append("}");
  rest.append({body.data() + body.size(), whole.data() + whole.size()});
  return storage = rest.view();
}

std::string_view KeyedMessage::body_for(const Type& type, std::string& storage) const {
  return without_key(body, type, storage);
}

std::string_view KeyedMessage::text_for(const Type& type, std::string& storage) const {
  return without_key(text, type, storage);
}

Result<void> write_keyed_request(Buffer& out, std::string_view key, std::string_view id,
                                 std::optional<std::string_view> name, detail::Reference request,
                                 const WriteOptions& options) {
  Buffer written;
  Result<void> done = name ? links::format::append_bare(links::format::held_in(request), written, options)
                           : links::format::append(request, written, options);
  if (!done) return done;
  if (!written.view().starts_with('{')) {
    return Error(ErrorCode::invalid_argument, "under call_id= a request must be an object, to hold that key");
  }
  append_with_key(out, name ? message_called(*name, written.view(), options) : written.view(), key, id);
  return {};
}

Result<void> write_keyed_result(Buffer& out, std::string_view key, std::string_view id, detail::Reference result,
                                const WriteOptions& options) {
  Buffer written;
  if (result.type == nullptr) {
    written.append("null");
  } else if (Result<void> done = links::format::append(result, written, options); !done) {
    return done;
  }
  if (written.view().starts_with('{')) {
    append_with_key(out, written.view(), key, id);
  } else {
    append_wrapped(out, key, id, result_key, written.view(), options);
  }
  return {};
}

void write_keyed_failure(Buffer& out, std::string_view key, std::string_view id, const Failure& failure,
                         const WriteOptions& options) {
  Buffer error;
  write_error_object(error, failure);
  append_wrapped(out, key, id, error_key, error.view(), options);
}

}  // namespace waybill::protocol
