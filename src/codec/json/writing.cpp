// The calls that write: to text, files and messages.
#include "codec/files.hpp"
#include "codec/json/encoder.hpp"
#include "codec/message.hpp"
#include "json/documents.hpp"
#include "reflect/instances.hpp"

namespace waybill {
namespace {

using detail::Reference;
using json::Layout;

Layout layout_for(const WriteOptions& options, bool is_message) {
  const bool unreal = options.dialect == Dialect::unreal;
  const Layout::Style pretty = unreal ? Layout::Style::unreal : Layout::Style::pretty;
  // The plugin cuts non-ASCII WebSocket text short.
  return {options.pretty ? pretty : Layout::Style::compact, options.line_ending == LineEnding::crlf,
          unreal && is_message};
}

WAYBILL_INLINE Result<void> append(Reference object, Buffer& out, const WriteOptions& options, bool is_message) {
  const std::size_t start = out.size();
  codec::Encoder encoder(out, options, is_message);
  if (!encoder.write_document(object)) [[unlikely]]
    return encoder.error();
  if (options.pretty || encoder.for_unreal()) json::lay_out(out, start, layout_for(options, is_message));
  return {};
}

/// Whether `load` would give the same value back from a line for each element of this compact text.
bool can_be_lines(const Type& type, std::string_view text) {
  const detail::Form form = detail::table_of(type).form;
  const bool is_list = form == detail::Form::list || form == detail::Form::set;
  if (!text.starts_with('[') || (!is_list && form != detail::Form::value)) return false;
  const std::string_view lone = json::lone_inner_array(text);
  return lone.empty() || (is_list && codec::holds_elements_of(lone, type));
}

}  // namespace

Result<std::string_view> codec::encode(Reference object, Buffer& out, const WriteOptions& options) {
  out.clear();
  if (const Result<void> written = append(object, out, options, false); !written) return written.error();
  return out.view();
}

Result<std::string> detail::write_json(Reference object, const WriteOptions& options) {
  Buffer out;
  const Result<std::string_view> text = write_json(object, out, options);
  if (!text) return text.error();
  return std::string(*text);
}

Result<void> codec::write_json_file(Reference object, bool lines, Buffer& out, WriteOptions options) {
  options.pretty = options.pretty && !lines;
  if (const Result<std::string_view> text = detail::write_json(object, out, options); !text) return text.error();
  const bool crlf = options.line_ending == LineEnding::crlf;
  if (lines && can_be_lines(*object.type, out.view())) {
    json::break_into_lines(out, crlf);
  } else if (lines || (options.pretty && options.dialect != Dialect::unreal)) {
    out.append(crlf ? "\r\n" : "\n");
  }
  return {};
}

Result<void> codec::encode_message(Reference object, Buffer& out, const WriteOptions& options) {
  return append(object, out, options, true);
}

Result<void> codec::append_verbatim(const Value& document, Buffer& out, const Layout& layout, std::size_t max_depth) {
  const std::size_t start = out.size();
  json::Writer writer(out, max_depth);
  const char* end = json::write_value(writer, writer.start(), document);
  if (end == nullptr) return writer.error();
  writer.finish(end);
  json::lay_out(out, start, layout);
  return {};
}

}  // namespace waybill
