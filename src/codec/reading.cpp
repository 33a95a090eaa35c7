// The calls that read: from text, files, Values and messages.
#include <algorithm>

#include "codec/decoder.hpp"
#include "codec/message.hpp"
#include "core/files.hpp"

namespace waybill {
namespace {

using codec::Decoder;
using detail::Into;
using detail::Reference;

WAYBILL_COLD Result<void> report(const json::Reader& reader, bool succeeded, const ReadOptions& options,
                                 std::string_view source) {
  if (options.warnings != nullptr) reader.add_warnings_to(*options.warnings, source);
  if (succeeded) return {};
  return source.empty() ? reader.error() : reader.error().in(std::string(source));
}

WAYBILL_INLINE Result<void> outcome(const json::Reader& reader, bool succeeded, const ReadOptions& options) {
  if (succeeded && options.warnings == nullptr) [[likely]]
    return {};
  return report(reader, succeeded, options, {});
}

/// Whether it is one value over several lines, and so not JSON Lines whatever its file is named.
bool is_indented_document(std::string_view text) {
  json::Reader reader;
  const char* first = reader.start(text);
  const char* after = first != nullptr ? reader.skip_value(first) : nullptr;
  return reader.finish(after) && std::find(first, after, '\n') != after;
}

Error without_line(const Error& error) { return {error.code(), error.reason(), {.path = error.path()}}; }

}  // namespace

Result<void> detail::read_from(std::string_view text, Reference object, Into into, const ReadOptions& options) {
  Decoder decoder(options);
  return outcome(decoder, decoder.read_document(text, object, into), options);
}

Result<void> detail::read_from(const std::filesystem::path* path, Reference object, Into into,
                               const ReadOptions& options) {
  Buffer text;
  if (const Result<void> read = read_file(*path, text, options.max_file); !read) return read;
  const auto read_into = [&](Reference target, Into how, bool lines) {
    Decoder decoder(options);
    if (lines) decoder.expect_lines();
    return report(decoder, decoder.read_document(text.view(), target, how), options, path_text(*path));
  };
  const bool lines = is_named_for_lines(*path);
  if (!lines || object.type->kind() != Type::Kind::value || is_indented_document(text.view())) {
    return read_into(object, into, lines);
  }
  std::vector<Value> rows;
  if (const Result<void> read = read_into(reference_to(rows), Into::fresh, true); !read) return read;
  Value& list = as<Value>(object.address) = Value::array();
  for (Value& row : rows) list.push_back(std::move(row));
  return {};
}

Result<void> detail::read_from(const Value* document, Reference object, Into into, const ReadOptions& options) {
  Buffer text;
  if (const Result<void> written = codec::append_verbatim(*document, text, {}, options.max_depth); !written)
    return written;
  const std::size_t earlier = options.warnings != nullptr ? options.warnings->size() : 0;
  const Result<void> read = read_from(text.view(), object, into, options);
  if (options.warnings != nullptr) {
    for (Error& warning : std::span(*options.warnings).subspan(earlier)) warning = without_line(warning);
  }
  return read ? read : without_line(read.error());
}

std::optional<std::string_view> codec::class_name_in(std::string_view text, std::string& storage,
                                                     const ReadOptions& options) {
  constexpr std::string_view opening = R"({"Type":")";
  if (text.starts_with(opening)) {
    const char* end = text.data() + text.size();
    const char* quote = json::find_special(text.data(), text.data() + opening.size(), end);
    if (std::string_view(quote, end).starts_with(R"(","Body":{)"))
      return std::string_view(text.data() + opening.size(), quote);
  }
  Decoder decoder(options);
  const std::optional<std::string_view> name = decoder.class_name_in(text);
  return name ? std::optional<std::string_view>(storage = *name) : std::nullopt;
}

Result<const Type*> codec::find_class(const Type* base, std::string_view name, const ReadOptions& options) {
  const detail::Family& family = detail::family_of(base, detail::RegistryState::of(options.registry));
  const Result<const detail::Kin*> kin = family.find(name, options.strict);
  if (kin) return (*kin)->type;
  return kin.error();
}

std::uint64_t codec::registry_stamp(const ReadOptions& options) {
  return detail::RegistryState::of(options.registry).stamp;
}

Result<void> codec::read_message(std::string_view text, Reference object, const ReadOptions& options) {
  if (read_message_as_written(text, object, options.max_depth)) return {};
  Decoder decoder(options);
  decoder.expect_message();
  return outcome(decoder, decoder.read_document(text, object, Into::fresh), options);
}

Result<Object> codec::read_message(std::string_view text, const Type& type, const ReadOptions& options) {
  const Result<void*> made = detail::create_instance(type, {nullptr, options.user});
  if (!made) return made.error();
  Object object = detail::ObjectAccess::adopt({&type, *made});
  if (const Result<void> read = read_message(text, {&type, *made}, options); !read) return read.error();
  return object;
}

bool codec::is_envelope(std::string_view text, const Type& type, const ReadOptions& options) {
  return Decoder(options).is_envelope(text, type);
}

bool codec::holds_elements_of(std::string_view text, const Type& list) {
  json::Reader reader(false);
  const char* at = reader.start(text);
  return at == nullptr || is_one_element(reader, at, list);
}

Result<void> codec::read_lines(std::string_view text, Reference list, const ReadOptions& options) {
  Decoder decoder(options);
  decoder.expect_lines();
  return outcome(decoder, decoder.read_document(text, list, Into::fresh), options);
}

Result<Value> codec::read_verbatim(std::string_view text, const ReadOptions& options) {
  json::Reader reader(options.strict, options.max_depth, options.warnings != nullptr);
  Value document;
  const char* at = reader.start(text);
  const bool succeeded =
      at != nullptr && reader.finish(json::read_value(reader, at, document, json::Numbers::verbatim));
  if (const Result<void> read = outcome(reader, succeeded, options); !read) return read.error();
  return document;
}

}  // namespace waybill
