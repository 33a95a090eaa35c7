// What files.cpp needs from the operating system. files_posix.cpp and files_windows.cpp each supply it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <system_error>

namespace waybill::file_system {

/// A file, pipe or device that is open for reading.
class Input {
 public:
  Input(const std::filesystem::path& path, std::error_code& error) noexcept;
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  /// 0 where it is not known, as for a pipe.
  [[nodiscard]] std::uint64_t size() const noexcept;
  /// 0 at the end, and on an error.
  std::size_t read(std::span<char> room, std::error_code& error) const noexcept;
  /// Only where the size is known.
  [[nodiscard]] std::error_code seek(std::uint64_t offset) const noexcept;

 private:
  std::intptr_t handle_;
};

/// Whether the path names something that cannot be replaced by renaming, such as a device or a pipe.
bool is_stream(const std::filesystem::path& path);
std::error_code write_stream(const std::filesystem::path& path, std::string_view contents);

/// The file that `path` leads to through symbolic links. It need not exist.
std::filesystem::path link_target(const std::filesystem::path& path, std::error_code& error);

/// Creates `spare`, fills and syncs it, and renames it over `target`. After an error, `spare` is gone.
std::error_code replace(const std::filesystem::path& target, const std::filesystem::path& spare,
                        std::string_view contents);

}  // namespace waybill::file_system
