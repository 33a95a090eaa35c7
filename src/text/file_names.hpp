#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace waybill {

/// A path as UTF-8, and back, whatever the locale or code page.
std::string path_text(const std::filesystem::path& path);
std::filesystem::path path_from_utf8(std::string_view text);

/// In any letter case. `extension` has its dot.
bool has_extension(const std::filesystem::path& path, std::string_view extension);
/// The name without a last `.gz` or `.zst`.
std::filesystem::path without_compression(const std::filesystem::path& path);
bool is_named_for_cbor(const std::filesystem::path& path);
/// Whether the name ends in `.jsonl` or `.ndjson`, with `.gz` or `.zst` after it or not.
bool is_named_for_lines(const std::filesystem::path& path);

}  // namespace waybill
