#include <waybill/codec/json_text.hpp>

#include "codec/json/decoder.hpp"
#include "codec/message.hpp"
#include "model/read/header.hpp"

namespace waybill {
namespace {

/// Only a class has fields and a tag that could bear on the question. With none, any registered class may be meant.
model::Expected expecting(const Type* expected, model::Reading& reading) {
  if (expected == nullptr) return {nullptr, reading.family_of(nullptr).tags};
  if (expected->kind() != Type::Kind::record) return {};
  return {expected, reading.family_of(expected).tags};
}

}  // namespace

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
  codec::Decoder decoder(options);
  const char* at = decoder.start(text);
  if (at == nullptr || decoder.peek(at) != '{') return std::nullopt;
  const bool may_have_type_name =
      text.find(R"("$type")") != std::string_view::npos || text.find(R"("@type")") != std::string_view::npos;
  const std::optional<std::string_view> name =
      model::class_name_of(decoder.reading(), at, expecting(expected, decoder.reading()), may_have_type_name);
  return name ? std::optional<std::string>(*name) : std::nullopt;
}

bool has_envelope(std::string_view text, const ReadOptions& options, const Type* expected) {
  codec::Decoder decoder(options);
  const char* at = decoder.start(text);
  if (at == nullptr || decoder.peek(at) != '{') return false;
  decoder.reading().ignore_references();
  model::Header header;
  return model::read_header(decoder.reading(), at, expecting(expected, decoder.reading()), header, false) &&
         header.enveloped();
}

}  // namespace waybill
