#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace waybill {

/// A path as UTF-8, and back, whatever the locale or code page.
std::string path_text(const std::filesystem::path& path);
std::filesystem::path path_from_utf8(std::string_view text);

/// Whether the name ends in `.jsonl` or `.ndjson`, in any case.
bool is_named_for_lines(const std::filesystem::path& path);

}  // namespace waybill
