// Whole files in and out. Each error names the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include <waybill/core/buffer.hpp>
#include <waybill/core/result.hpp>

#include "text/file_names.hpp"

namespace waybill {

/// Replaces the contents of `out` with those of a file, or of a pipe up to its end. They are unpacked if they are
/// compressed, whatever the name, and `max_file` holds both before and after.
Result<void> read_file(const std::filesystem::path& path, Buffer& out, std::uint64_t max_file);

/// Leaves the old file or the new one, never a mixture, and returns once the new one is on the disk. Permissions and
/// symbolic links are kept; other hard links keep the old contents. Devices and pipes are written in place.
Result<void> replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace waybill
