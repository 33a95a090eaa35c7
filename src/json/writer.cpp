#include "json/writer.hpp"

#include <ranges>
#include <vector>

#include "core/path.hpp"
#include "core/utf8.hpp"

namespace waybill::json {
namespace {

char* put_escape(char* at, char c) noexcept {
  constexpr std::string_view escaped = "\"\\\n\t\r\b\f";
  for (std::size_t i = 0; i < escaped.size(); ++i) {
    if (c != escaped[i]) continue;
    at[0] = '\\';
    at[1] = "\"\\ntrbf"[i];
    return at + 2;
  }
  return put_unit_escape(at, static_cast<char32_t>(c));
}

/// Copies `text` up to its first special byte, and perhaps further. Returns how many bytes were plain.
WAYBILL_INLINE std::size_t copy_plain(char* to, std::string_view text) noexcept {
  constexpr std::size_t step = lane_count;
  if (text.size() < step) {
    std::size_t done = 0;
    for (; done < text.size() && !is_special(text[done]); ++done) to[done] = text[done];
    return done;
  }
  for (std::size_t done = 0;; done += step) {
    const bool last = done + step >= text.size();
    if (last) done = text.size() - step;
    std::memcpy(to + done, text.data() + done, step);
    if (const Lanes::Mask found = Lanes::special(text.data() + done); found != 0) return done + first_lane(found);
    if (last) return text.size();
  }
}

}  // namespace

struct Writer::Fault {
  Error cause;
  /// Innermost first.
  std::vector<std::string> steps;
};

void Writer::FaultDeleter::operator()(Fault* fault) const noexcept { delete fault; }

char* put_unit_escape(char* at, char32_t unit) noexcept {
  at = put(at, "\\u");
  for (int shift = 12; shift >= 0; shift -= 4) *at++ = "0123456789abcdef"[(unit >> shift) & 15U];
  return at;
}

char* Writer::grow(char* at, std::size_t more) {
  const std::size_t offset = offset_of(at);
  buffer_->reserve(offset + more + slack);
  limit_ = buffer_->data() + buffer_->capacity() - slack;
  return position_of(offset);
}

char* Writer::write_string(char* at, std::string_view text) {
  at = room(at, text.size());
  *at++ = '"';
  const std::size_t plain = copy_plain(at, text);
  if (plain != text.size()) return write_string_slowly(at + plain, text, plain);
  at[plain] = '"';
  return at + plain + 1;
}

char* Writer::write_string_slowly(char* at, std::string_view text, std::size_t done) {
  const char* const end = text.data() + text.size();
  for (const char* next = text.data() + done; next != end;) {
    if (static_cast<signed char>(*next) < 0) {
      const std::size_t length = utf8_sequence_length(next, end);
      if (length == 0) {
        return fail(ErrorCode::encoding, concat("the string ", in_quotes(text), " is not valid UTF-8 at byte ",
                                                next - text.data(), "; keep other data in a vector of std::byte"));
      }
      at[0] = next[0];
      at[1] = next[1];
      at[length - 2] = next[length - 2];
      at[length - 1] = next[length - 1];
      at += length;
      next += length;
    } else if (is_special(*next)) {
      at = room(put_escape(at, *next), static_cast<std::size_t>(end - next));
      ++next;
    } else {
      const std::size_t plain = copy_plain(at, {next, end});
      at += plain;
      next += plain;
    }
  }
  return put(at, "\"");
}

char* Writer::write_non_finite(char* at, double number) {
  const std::string_view infinity = number > 0 ? "Infinity" : "-Infinity";
  const std::string_view name = std::isnan(number) ? "NaN" : infinity;
  if (!for_unreal_) return write_string(at, name);
  return fail(ErrorCode::out_of_range, concat("Unreal cannot read ", name, "; send a finite number"));
}

char* Writer::too_deep() {
  return fail(ErrorCode::limit, concat("the nesting is deeper than ", max_depth_, " levels (limit: max_depth)"));
}

char* Writer::fail(ErrorCode code, std::string reason) { return fail(Error(code, std::move(reason))); }

char* Writer::fail(const Error& error) {
  fault_.reset(new Fault{error, {}});
  return nullptr;
}

char* Writer::failed_in(std::string_view key) {
  fault_->steps.push_back(key_step(key));
  return nullptr;
}

char* Writer::failed_in(std::size_t index) {
  fault_->steps.push_back(index_step(index));
  return nullptr;
}

Error Writer::error() const {
  std::string path;
  for (const std::string& step : std::views::reverse(fault_->steps)) extend_path(path, step);
  return within_path(std::move(path), fault_->cause);
}

}  // namespace waybill::json
