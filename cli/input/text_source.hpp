// Bytes that come a piece at a time, in any Unicode encoding, read as UTF-8. It knows nothing of files.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include <waybill/core/result.hpp>

namespace waybill::cli {

class TextSource {
 public:
  /// `source` is what errors call it.
  explicit TextSource(std::string source) noexcept : source_(std::move(source)) {}
  TextSource(const TextSource&) = delete;
  TextSource& operator=(const TextSource&) = delete;
  virtual ~TextSource() = default;

  /// Empty at the end, and from then on. The view lasts until the next call.
  virtual Result<std::string_view> read_bytes() = 0;
  /// Appends more of the input as UTF-8, with every line end as LF. False at the end.
  Result<bool> read_text(std::string& text);

 private:
  bool detect_encoding();
  Result<void> decode(std::string& text);
  void append_lines(std::string& text, std::string_view piece);

  std::string source_;
  std::string undecoded_;
  std::size_t unit_size_ = 0;  ///< 0 until the encoding is known.
  bool big_endian_ = false;
  bool after_return_ = false;
  bool all_read_ = false;
};

}  // namespace waybill::cli
