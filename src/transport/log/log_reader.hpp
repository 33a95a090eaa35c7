#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include <waybill/core/buffer.hpp>
#include <waybill/core/result.hpp>

#include "core/file_system.hpp"

namespace waybill::transport {

/// Reads a recording of any length, holding little more than one record.
class LogReader {
 public:
  struct Record {
    double milliseconds;
    std::string_view packet;  ///< Valid until the next call.
  };

  LogReader(std::filesystem::path path, std::size_t max_packet) : path_(std::move(path)), max_packet_(max_packet) {}

  /// Opens the file, or goes back to its start. It fails for a file that plainly is no recording.
  Result<void> rewind();
  /// Empty at the end. An error tells of a cut or of damage, beyond which nothing can be read.
  Result<std::optional<Record>> next();
  [[nodiscard]] double progress() const noexcept;

 private:
  /// Reads until so many bytes are waiting, or the file ends.
  Result<void> fill(std::size_t bytes);
  [[nodiscard]] std::string_view waiting() const noexcept { return buffer_.view().substr(start_); }
  [[nodiscard]] Error cut_short() const;

  std::filesystem::path path_;
  std::size_t max_packet_;
  std::unique_ptr<file_system::Input> file_;
  Buffer buffer_;
  std::size_t start_ = 0;
  std::uint64_t file_size_ = 0;
  std::uint64_t offset_ = 0;  ///< Of the next record.
  std::uint64_t records_ = 0;
  double latest_ = 0;
};

}  // namespace waybill::transport
