#include <waybill/codec/json_text.hpp>

#include "codec/message.hpp"
#include "json/reader.hpp"

namespace waybill {

Result<void> check_json(std::string_view text, const ReadOptions& options) {
  json::Reader reader(options.strict, options.max_depth);
  const char* at = reader.start(text);
  if (at != nullptr && reader.finish(reader.skip_value(at))) return {};
  return reader.error();
}

Result<std::string_view> compact_json(std::string_view text, Buffer& out, const ReadOptions& options) {
  const Result<Value> document = codec::read_verbatim(text, options);
  if (!document) return document.error();
  out.clear();
  const Result<void> written = codec::append_verbatim(*document, out, {}, options.max_depth);
  if (!written) return written.error();
  return out.view();
}

std::optional<std::string> message_class(std::string_view text, const ReadOptions& options, const Type* expected) {
  std::string storage;
  const std::optional<std::string_view> name = codec::class_name_in(text, storage, options);
  const bool has_fields = expected != nullptr && expected->kind() == Type::Kind::record;
  if (!name || (has_fields && !codec::is_envelope(text, *expected, options))) return std::nullopt;
  return std::string(*name);
}

}  // namespace waybill
