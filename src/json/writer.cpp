#include "json/writer.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

#include "core/path.hpp"
#include "json/wide_text.hpp"
#include "text/json/lexical.hpp"
#include "text/utf8.hpp"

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

WAYBILL_APART char* put_rest_of_string(char* at, const char* limit, const char* next, const char* end) noexcept {
  while (next != end) {
    std::size_t copied = 0;
    if (static_cast<signed char>(*next) < 0) {
      copied = static_cast<std::size_t>(skip_wide_text(next, end) - next);
      if (copied == 0) return nullptr;
      std::memcpy(at, next, copied);
    } else if (is_special(*next)) {
      at = put_escape(at, *next++);
      if (limit - at < end - next) return nullptr;
    } else {
      copied = copy_plain(at, {next, end});
    }
    at += copied;
    next += copied;
  }
  return put(at, "\"");
}

}  // namespace

struct Writer::Fault {
  Error cause;
  /// Innermost first.
  std::vector<std::string> steps;
};

void Writer::FaultDeleter::operator()(Fault* fault) const noexcept { delete fault; }

char* Writer::grow(char* at, std::size_t more) {
  const std::size_t offset = offset_of(at);
  buffer_->reserve(offset + more + slack);
  limit_ = buffer_->data() + buffer_->capacity() - slack;
  return position_of(offset);
}

char* put_string(char* at, const char* limit, std::string_view text) noexcept {
  if (limit - at < static_cast<std::ptrdiff_t>(text.size())) return nullptr;
  *at++ = '"';
  const std::size_t plain = copy_plain(at, text);
  if (plain != text.size())
    return put_rest_of_string(at + plain, limit, text.data() + plain, text.data() + text.size());
  at[plain] = '"';
  return at + plain + 1;
}

char* Writer::write_string_slowly(char* at, std::string_view text) {
  at = room(at, text.size() + (text.size() / 8));
  if (char* end = put_string(at, limit_, text)) return end;
  if (const std::size_t invalid = find_invalid_utf8(text); invalid != std::string_view::npos) {
    return fail(ErrorCode::encoding, concat("the string ", in_quotes(text), " is not valid UTF-8 at byte ", invalid,
                                            "; keep other data in a vector of std::byte"));
  }
  const auto escapes = std::ranges::count_if(text, [](char c) { return (c & 0x80) == 0 && is_special(c); });
  at = room(at, text.size() + (5 * static_cast<std::size_t>(escapes)) + 1);
  return put_string(at, limit_, text);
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
