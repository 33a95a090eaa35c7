// Files and standard input, whole or a piece at a time, and unpacked if they are compressed. The name `-` is standard
// input.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <waybill/core/buffer.hpp>
#include <waybill/core/files.hpp>
#include <waybill/core/result.hpp>

#include "input/text_source.hpp"

namespace waybill::cli {

inline std::span<const std::byte> as_byte_span(std::string_view bytes) { return std::as_bytes(std::span(bytes)); }

/// Whether the first byte is that of a CBOR array, map or tag. No JSON starts so.
constexpr bool may_be_cbor(std::string_view bytes) noexcept {
  const unsigned first = bytes.empty() ? 0U : static_cast<unsigned char>(bytes.front());
  return (first >= 0x80 && first <= 0xBF) || first == 0xD8 || first == 0xD9;
}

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

  Result<std::string_view> read_bytes() override {
    return put_back_.empty() ? unpacker_.read() : std::exchange(put_back_, {});
  }
  /// `bytes` are read again next, and must last until then.
  void put_back(std::string_view bytes) noexcept { put_back_ = bytes; }
  [[nodiscard]] const std::string& name() const noexcept { return name_; }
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
  std::string_view put_back_;
  Unpacker unpacker_;
};

}  // namespace waybill::cli
