// Bytes that come a piece at a time, in any Unicode encoding, read as UTF-8. It knows nothing of files.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <waybill/core/result.hpp>

#include "text/encoding.hpp"

namespace waybill::cli {

class TextSource {
 public:
  TextSource() = default;
  TextSource(const TextSource&) = delete;
  TextSource& operator=(const TextSource&) = delete;
  virtual ~TextSource() = default;

  /// Empty at the end, and from then on. The view lasts until the next call.
  virtual Result<std::string_view> read_bytes() = 0;
  /// Appends more of the input as UTF-8, with every line end as LF. False at the end. Bytes that are no text give an
  /// error with no place, once all the text before them has been given.
  Result<bool> read_text(std::string& text);

 private:
  void append_lines(std::string& text, std::string_view piece);

  TextDecoder decoder_;
  std::string decoded_;
  std::optional<Error> fault_;
  bool after_return_ = false;
  bool all_read_ = false;
};

/// Bytes that are in memory already, and must outlive it.
class TextInMemory final : public TextSource {
 public:
  explicit TextInMemory(std::string_view bytes, std::size_t piece_size = std::size_t{64} << 10)
      : rest_(bytes), piece_size_(piece_size) {}

  Result<std::string_view> read_bytes() override;

 private:
  std::string_view rest_;
  std::size_t piece_size_;
};

}  // namespace waybill::cli
