// Files and standard input, whole or a piece at a time, and unpacked if they are compressed. The name `-` is standard
// input.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <waybill/core/buffer.hpp>
#include <waybill/core/files.hpp>
#include <waybill/core/result.hpp>

#include "input/text_source.hpp"

namespace waybill::cli {

/// As errors call it.
std::string input_name(std::string_view name);

Result<void> read_whole(std::string_view name, Buffer& out, std::uint64_t max_file);

/// Fails if the file is absent or a folder. Gives its size, where it has one.
Result<std::optional<std::uint64_t>> probe_input(std::string_view name);

class Input final : public TextSource {
 public:
  /// `keep_waiting` is asked ten times a second while no bytes come, and can end the wait with an error.
  Input(std::string_view name, std::function<Result<void>()> keep_waiting);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() override;

  Result<std::string_view> read_bytes() override { return unpacker_.read(); }
  /// Of the file itself, before any unpacking.
  [[nodiscard]] std::uint64_t bytes_read() const noexcept { return bytes_read_; }

 private:
  Result<std::string_view> read_chunk();

  std::string name_;
  std::function<Result<void>()> keep_waiting_;
  int file_ = -1;
  bool ended_ = false;
  std::uint64_t bytes_read_ = 0;
  std::string chunk_;
  Unpacker unpacker_;
};

}  // namespace waybill::cli
