#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>

namespace waybill::transport {

/// A file that is written from start to end with no buffer, so that a crash loses nothing that was written.
class OutputFile {
 public:
  OutputFile() noexcept = default;
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Gives `file_exists` for a file that is there already, unless told to overwrite it.
  std::error_code create(const std::filesystem::path& path, bool overwrite);
  /// Removes from `bytes` what it has written.
  std::error_code write(std::string_view& bytes) const noexcept;
  /// Some file systems report a full disk only here.
  [[nodiscard]] std::error_code sync() const noexcept;

 private:
  int descriptor_ = -1;
  bool is_device_or_pipe_ = false;
};

}  // namespace waybill::transport
