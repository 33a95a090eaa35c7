#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <system_error>

#include <waybill/core/buffer.hpp>
#include <waybill/core/result.hpp>

#include "core/file_system.hpp"

namespace waybill::recording {

/// A file or pipe, read through a window. It reads little ahead after a jump, and more while the reading goes straight
/// on. Memory grows with the bytes that are there, never with a length that the file claims.
class InputFile {
 public:
  InputFile(const std::filesystem::path& path, std::error_code& error) noexcept
      : file_(path, error), size_(error ? 0 : file_.size()) {}

  /// When it was opened. 0 for a pipe.
  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
  [[nodiscard]] std::uint64_t offset() const noexcept { return offset_; }
  [[nodiscard]] std::uint64_t bytes_read() const noexcept { return bytes_read_; }
  /// From 0 to 1.
  [[nodiscard]] double progress() const noexcept;

  /// The next bytes, which are fewer only at the end of the file. They last until the next `peek` or `seek`.
  Result<std::string_view> peek(std::uint64_t count);
  /// Moves past bytes that `peek` has given.
  void skip(std::size_t count) noexcept {
    start_ += count;
    offset_ += count;
  }
  /// A pipe can only go forward.
  Result<void> seek(std::uint64_t offset);
  Result<std::string_view> peek_at(std::uint64_t offset, std::uint64_t count);

 private:
  static constexpr std::size_t least_ahead = std::size_t{4} << 10;
  static constexpr std::size_t most_ahead = std::size_t{256} << 10;

  file_system::Input file_;
  std::uint64_t size_;
  Buffer window_;
  std::size_t start_ = 0;  ///< Where `offset_` lies in the window.
  std::uint64_t offset_ = 0;
  std::size_t ahead_ = least_ahead;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace waybill::recording
