// Takes the outermost level of JSON text apart, and leaves what is inside unread. Whoever reads a part finds its
// faults.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <waybill/core/buffer.hpp>

namespace waybill::protocol {

/// Goes through the members of an object, or the elements of an array.
class Parts {
 public:
  explicit Parts(std::string_view text) noexcept;

  [[nodiscard]] bool is_object() const noexcept { return closer_ == '}'; }
  [[nodiscard]] bool is_array() const noexcept { return closer_ == ']'; }

  /// False at the end, or at a fault.
  bool next() noexcept;
  /// As it is written, without its quotes. Empty in an array.
  [[nodiscard]] std::string_view key() const noexcept { return key_; }
  [[nodiscard]] std::string_view value() const noexcept { return value_; }
  /// Once `next` has given false: whether that was at the end of the whole text.
  [[nodiscard]] bool is_whole() const noexcept { return is_whole_; }

 private:
  [[nodiscard]] char peek() const noexcept { return at_ < text_.size() ? text_[at_] : '\0'; }
  std::string_view take(std::size_t length) noexcept;
  std::string_view take_value() noexcept;

  std::string_view text_;
  std::size_t at_ = 0;
  char closer_ = '\0';
  std::string_view key_;
  std::string_view value_;
  bool is_whole_ = false;
};

/// What a JSON string says. It lies in `value` or in `storage`. Nothing, if the value is no string.
std::optional<std::string_view> string_in(std::string_view value, std::string& storage);
/// Appends the text as a JSON string, in ASCII. What is not UTF-8 is shown as escapes.
void append_string(Buffer& out, std::string_view text);

}  // namespace waybill::protocol
