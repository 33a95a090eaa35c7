// The calls that read and write CBOR.
#include <waybill/codec/cbor.hpp>
#include <waybill/codec/json_text.hpp>

#include "codec/cbor/decoder.hpp"
#include "codec/cbor/message.hpp"
#include "codec/cbor/sink.hpp"
#include "codec/cbor/source.hpp"
#include "codec/message.hpp"
#include "model/read/header.hpp"
#include "reflect/instances.hpp"
#include "text/file_names.hpp"

namespace waybill {
namespace {

using detail::Into;
using detail::Reference;

std::string_view characters_of(std::span<const std::byte> bytes) noexcept {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
std::span<const std::byte> contents_of(const Buffer& buffer) noexcept {
  return std::as_bytes(std::span(buffer.view()));
}

WAYBILL_APART Result<void> read_generally(std::string_view bytes, Reference object, Into into,
                                          const ReadOptions& options, bool is_message) {
  cbor::Source source(bytes, options);
  model::Reading reading(source, options);
  reading.is_message = is_message;
  reading.set_budget(bytes.size());
  return source.report(model::read_document(reading, source.reader.begin, object, into));
}

Result<void> read_item(std::string_view bytes, Reference object, Into into, const ReadOptions& options,
                       bool is_message) {
  if ((into == Into::fresh || into == Into::placed) && cbor::read_as_written(bytes, object, options.max_depth))
    return {};
  return read_generally(bytes, object, into, options, is_message);
}

}  // namespace

Result<std::span<const std::byte>> detail::write_cbor(Reference object, Buffer& out, const WriteOptions& options) {
  out.clear();
  if (const Result<void> written = cbor::append(object, out, options, false); !written) return written.error();
  return contents_of(out);
}

Result<std::vector<std::byte>> detail::write_cbor(Reference object, const WriteOptions& options) {
  Buffer out;
  const Result<std::span<const std::byte>> bytes = write_cbor(object, out, options);
  if (!bytes) return bytes.error();
  return std::vector<std::byte>(bytes->begin(), bytes->end());
}

Result<void> detail::read_cbor(std::span<const std::byte> bytes, Reference object, Into into,
                               const ReadOptions& options) {
  return read_item(characters_of(bytes), object, into, options, false);
}

Result<void> check_cbor(std::span<const std::byte> bytes, const ReadOptions& options) {
  cbor::Source source(characters_of(bytes), options);
  return source.report(source.finish(source.skip(source.reader.begin)));
}

bool is_cbor_file(std::span<const std::byte> contents, const std::filesystem::path& path) {
  const std::string_view bytes = characters_of(contents);
  if (!is_named_for_cbor(path)) return cbor::starts_like_cbor(bytes) && check_cbor(contents);
  return cbor::starts_like_cbor(bytes) || check_cbor(contents) || bytes.empty() || !check_json(bytes);
}

Result<std::string_view> cbor_to_json(std::span<const std::byte> bytes, Buffer& out, const ReadOptions& options) {
  cbor::Source source(characters_of(bytes), options);
  Value document;
  out.clear();
  Result<void> done = source.report(source.finish(source.read_value(source.reader.begin, document, true)));
  if (done) done = codec::append_verbatim(document, out, {}, options.max_depth);
  if (!done) return done.error();
  return out.view();
}

Result<std::span<const std::byte>> json_to_cbor(std::string_view text, Buffer& out, const ReadOptions& options) {
  const Result<Value> document = codec::read_verbatim(text, options);
  if (!document) return document.error();
  return to_cbor(*document, out, {.max_depth = options.max_depth});
}

Result<void> cbor::append_message(Reference object, Buffer& out, const WriteOptions& options) {
  return append(object, out, options, true);
}

Result<void> cbor::read_message(std::string_view message, Reference object, const ReadOptions& options, Into into) {
  return read_item(message, object, into, options, true);
}

std::optional<std::string_view> cbor::class_name_in(std::string_view message, std::string& storage,
                                                    const ReadOptions& options, std::span<const std::string_view> tags,
                                                    const Type* declared) {
  if (std::string_view name;
      declared == nullptr && find_body(message.data(), message.data() + message.size(), name) != nullptr)
    return name;
  Source source(message, options);
  model::Reading reading(source, options);
  if (source.shape_at(source.reader.begin) != model::object_shape) return std::nullopt;
  const std::optional<std::string_view> name =
      model::class_name_of(reading, source.reader.begin, {declared, tags}, true);
  return name ? std::optional<std::string_view>(storage = *name) : std::nullopt;
}

Result<Object> cbor::read_message(std::string_view message, const Type& type, const ReadOptions& options) {
  const Result<void*> made = detail::create_instance(type, {nullptr, options.user});
  if (!made) return made.error();
  Object object = detail::ObjectAccess::adopt({&type, *made});
  if (const Result<void> read = read_message(message, {&type, *made}, options); !read) return read.error();
  return object;
}

Result<void> cbor::split(std::string_view message, const ReadOptions& options,
                         void (*take)(void*, std::string_view, std::string_view), void* state) {
  Source source(message, options);
  const Position first = source.reader.begin;
  const auto give = [&](std::string_view key, Position /*key_at*/, Position value) {
    const Position after = source.skip(value);
    if (after != nullptr) take(state, key, {value, after});
    return after;
  };
  const Item whole = source.item(first);
  const bool is_list = whole.tag == no_tag && whole.head.major == Major::array;
  if (!is_list && source.shape_at(first) != model::object_shape)
    return source.report(source.mismatch(first, "a map or an array") != nullptr);
  const auto give_element = [&](Position value) { return give({}, value, value); };
  return source.report(
      source.finish(is_list ? source.each_element(first, give_element) : source.each_member(first, give)));
}

}  // namespace waybill
