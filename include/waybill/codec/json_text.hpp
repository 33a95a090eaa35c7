// JSON text with no class behind it. Each call reads the text as `from_json` does.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <waybill/core/buffer.hpp>
#include <waybill/core/result.hpp>
#include <waybill/model/options.hpp>
#include <waybill/reflect/type.hpp>

namespace waybill {

/// Whether the text is one JSON document. It builds nothing.
WAYBILL_API Result<void> check_json(std::string_view text, const ReadOptions& options = {});

/// Replaces the contents of `out` with the document as RFC 8259 text on one line. Keys keep their order, and numbers
/// their digits. The view lasts until `out` changes.
WAYBILL_API Result<std::string_view> compact_json(std::string_view text, Buffer& out, const ReadOptions& options = {});

/// The class that a message names: in its envelope, or under a tag of the options or of a class. Nothing for any other
/// text, valid or not. Given the class that you expect, it does not take fields of that class for an envelope.
WAYBILL_API std::optional<std::string> message_class(std::string_view text, const ReadOptions& options = {},
                                                     const Type* expected = nullptr);

/// Whether the text is an envelope around an object. With `strict`, its keys must be spelt `Type` and `Body`.
WAYBILL_API bool has_envelope(std::string_view text, const ReadOptions& options = {}, const Type* expected = nullptr);

}  // namespace waybill
