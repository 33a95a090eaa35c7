#include "text/file_names.hpp"

#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill {

#ifdef _WIN32

// The standard conversions throw on a name that is not Unicode. These put U+FFFD in its place.
std::string path_text(const std::filesystem::path& path) {
  const std::u16string units(path.native().begin(), path.native().end());
  std::string text;
  for (std::size_t i = 0; i < units.size();) {
    const bool pair = is_high_surrogate(units[i]) && is_low_surrogate(units[i + 1]);
    if (!append_as_utf8(text, std::u16string_view(units).substr(i, pair ? 2 : 1))) append_utf8(text, 0xFFFD);
    i += pair ? 2 : 1;
  }
  return text;
}

std::filesystem::path path_from_utf8(std::string_view text) {
  std::wstring units;
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    if (c == invalid_code_point || c < 0x10000) {
      units += static_cast<wchar_t>(c == invalid_code_point ? 0xFFFD : c);
    } else {
      (units += high_surrogate_of(c)) += low_surrogate_of(c);
    }
  }
  return units;
}

#else

std::string path_text(const std::filesystem::path& path) { return path.native(); }
std::filesystem::path path_from_utf8(std::string_view text) { return text; }

#endif

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  return equal_ignoring_case(path_text(path.extension()), extension);
}

std::filesystem::path without_compression(const std::filesystem::path& path) {
  return has_extension(path, ".gz") || has_extension(path, ".zst") ? path.stem() : path;
}

bool is_named_for_lines(const std::filesystem::path& path) {
  return has_extension(without_compression(path), ".jsonl") || has_extension(without_compression(path), ".ndjson");
}

bool is_named_for_cbor(const std::filesystem::path& path) { return has_extension(without_compression(path), ".cbor"); }

}  // namespace waybill
