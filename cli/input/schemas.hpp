// Schemas as the commands take them: as JSON, or as Unreal's headers.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include <waybill/core/buffer.hpp>
#include <waybill/core/result.hpp>

namespace waybill::cli {

/// The schema of headers, or of folders of them, as pretty JSON. It prints their warnings.
Result<std::string> schema_text_of_headers(std::span<const std::string> names, std::uint64_t max_file);

/// As `read_whole`, but for a header or a folder it gives their schema.
Result<void> read_schema_text(const std::string& name, Buffer& out, std::uint64_t max_file);

/// A fault in the schema of headers keeps its path, but not its line, which is in a text that the user never sees.
Error without_hidden_line(const Error& error);

}  // namespace waybill::cli
