#include "input/text_source.hpp"

#include <utility>

namespace waybill::cli {

Result<bool> TextSource::read_text(std::string& text) {
  for (const std::size_t before = text.size(); text.size() == before;) {
    if (fault_) return *fault_;
    if (all_read_) return false;
    const Result<std::string_view> bytes = read_bytes();
    if (!bytes) return bytes.error();
    all_read_ = bytes->empty();
    decoded_.clear();
    if (const Result<void> done = decoder_.append(decoded_, *bytes); !done) fault_ = done.error();
    append_lines(text, decoded_);
  }
  return true;
}

void TextSource::append_lines(std::string& text, std::string_view piece) {
  while (!piece.empty()) {
    if (std::exchange(after_return_, false) && piece.front() == '\n') piece.remove_prefix(1);
    const std::size_t end = piece.find('\r');
    text += piece.substr(0, end);
    if (end == std::string_view::npos) return;
    text += '\n';
    after_return_ = true;
    piece.remove_prefix(end + 1);
  }
}

Result<std::string_view> TextInMemory::read_bytes() {
  const std::string_view piece = rest_.substr(0, piece_size_);
  rest_.remove_prefix(piece.size());
  return piece;
}

}  // namespace waybill::cli
