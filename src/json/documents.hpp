// Values from JSON text, and back.
#pragma once

#include <waybill/value/value.hpp>

#include "json/reader.hpp"
#include "json/writer.hpp"

namespace waybill::json {

enum class Numbers : std::uint8_t {
  /// Integers of 64 bits and doubles. Only a number that fits neither is kept as its text.
  parsed,
  /// Every number is written back with the text that it came with.
  verbatim,
};

/// Replaces `value`, unless it fails. A repeated key keeps its first place and its last value, and is a warning.
const char* read_value(Reader& reader, const char* at, Value& value, Numbers numbers);

char* write_value(Writer& writer, char* at, const Value& value);

}  // namespace waybill::json
