#include "frame/builtin.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "text/bytes.hpp"
#include "text/json/scan.hpp"
#include "text/text.hpp"

namespace waybill {
namespace {

using Cut = Framing::Cut;

constexpr std::string_view blanks{" \t\r\n\0", 5};

class Builtin : public Framing {
 public:
  explicit Builtin(Rule rule) : rule_(std::move(rule)) {}
  [[nodiscard]] std::string name() const override { return name_of(rule_); }

 protected:
  [[nodiscard]] const Rule& rule() const noexcept { return rule_; }

 private:
  Rule rule_;
};

template <std::size_t Width, bool LittleEndian>
class SizeFraming final : public Builtin {
 public:
  using Builtin::Builtin;

  [[nodiscard]] std::size_t header_size() const noexcept override { return Width; }

  Result<void> seal(Buffer& out, std::size_t start) const override {
    const std::uint64_t size = out.size() - start - Width;
    if (size > most) return overflow(size);
    char* header = out.data() + start;
    for (std::size_t i = 0; i < Width; ++i) header[LittleEndian ? i : Width - 1 - i] = static_cast<char>(size >> 8 * i);
    return {};
  }

  Result<Cut> cut(std::string_view bytes, Search& /*search*/) const override {
    if (bytes.size() < Width) return Cut{};
    const std::size_t size = read_size_header(bytes.data(), Width, LittleEndian);
    return Cut{bytes.size() - Width < size ? 0 : Width + size, Width, size};
  }

 private:
  static constexpr std::uint64_t most = (std::uint64_t{1} << 8 * Width) - 1;

  [[nodiscard]] Error overflow(std::uint64_t size) const {
    return {ErrorCode::frame, concat("a message of ", size, " bytes overflows the header of frame=", name(),
                                     ", which counts up to ", most, Width < 4 ? "; use frame=size4 at both ends" : "")};
  }
};

class EndFraming final : public Builtin {
 public:
  using Builtin::Builtin;

  Result<void> seal(Buffer& out, std::size_t start) const override {
    const std::size_t size = out.size() - start;
    out.append(rule().terminator);
    // The search includes the terminator: "aa" after a message that ends in "a" would be found too early.
    const std::size_t found = out.view().substr(start).find(rule().terminator);
    if (found == size) return {};
    return Error(ErrorCode::frame, concat("the message contains the terminator of frame=", name(), " at byte ", found,
                                          ", and would arrive cut in two; frame=size4 carries any message"));
  }

  Result<Cut> cut(std::string_view bytes, Search& search) const override {
    const std::string& terminator = rule().terminator;
    const std::size_t found = bytes.find(terminator, search.scanned);
    if (found != std::string_view::npos) return Cut{found + terminator.size(), 0, found};
    // Back up a little: the terminator may straddle two reads.
    search.scanned = bytes.size() - std::min(bytes.size(), terminator.size() - 1);
    return Cut{};
  }
};

class FixedFraming final : public Builtin {
 public:
  using Builtin::Builtin;

  Result<void> seal(Buffer& out, std::size_t start) const override {
    const std::size_t size = out.size() - start;
    if (size > rule().size) {
      return Error(ErrorCode::frame, concat("a message of ", size, " bytes does not fit frame=", name(),
                                            "; raise the size at both ends, or use frame=size4"));
    }
    out.resize(start + rule().size);
    std::memset(out.data() + start + size, 0, rule().size - size);
    return {};
  }

  Result<Cut> cut(std::string_view bytes, Search& /*search*/) const override {
    return Cut{bytes.size() < rule().size ? 0 : rule().size, 0, rule().size};
  }
};

class NoFraming final : public Builtin {
 public:
  using Builtin::Builtin;
  Result<void> seal(Buffer& /*out*/, std::size_t /*start*/) const override { return {}; }
  Result<Cut> cut(std::string_view bytes, Search& /*search*/) const override {
    return Cut{bytes.size(), 0, bytes.size()};
  }
};

class JsonFraming final : public Builtin {
 public:
  using Builtin::Builtin;

  Result<void> seal(Buffer& out, std::size_t start) const override {
    std::string_view text = out.view().substr(start);
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    json::Scan scan;
    // The receiver would skip a gap that the scan takes for a word, and then find other messages.
    const bool is_no_value = text.empty() || is_control(text.front()) || json::gap_length(text) != 0;
    const std::size_t end = is_no_value ? 0 : scan.find_end(text);
    if (end == 0 && scan.in_word()) {
      out.append("\n");  // Or 1 and 2 would arrive as 12.
      return {};
    }
    if (end != 0 && !scan.only_comment() && text.find_first_not_of(blanks, end) == std::string_view::npos &&
        (!scan.flawed() || text[end - 1] == '}' || text[end - 1] == ']')) {
      return {};
    }
    return Error(ErrorCode::frame,
                 concat("frame=json carries one JSON value a message, which ", in_quotes(out.view().substr(start)),
                        " is not; frame=size4 carries anything"));
  }

  Result<Cut> cut(std::string_view bytes, Search& search) const override { return cut_json(bytes, search); }
};

template <std::size_t Width>
SharedFraming make_size_framing(const Rule& rule) {
  if (rule.little_endian) return std::make_shared<SizeFraming<Width, true>>(rule);
  return std::make_shared<SizeFraming<Width, false>>(rule);
}

// Padding is skipped, so without this a size header would pass for padding and one stray character.
bool starts_with_size4_header(std::string_view bytes) noexcept {
  return bytes.size() > 4 && bytes[0] == '\0' && bytes[1] == '\0' && json::opens_container(bytes[4]) &&
         blanks.find(bytes[3]) == std::string_view::npos && !json::opens_container(bytes[3]) &&
         !json::opens_container(bytes[2]) && bytes[3] != '"' && bytes[2] != '"';
}

constexpr Cut filler(std::size_t size) noexcept { return {size, 0, 0, true}; }

}  // namespace

Result<Cut> cut_json(std::string_view bytes, Framing::Search& search) {
  if (search.scanned == 0 && !json::opens_container(bytes.front())) {
    const std::size_t start = std::min(bytes.size(), bytes.find_first_not_of(blanks));
    const std::size_t gap = start > 0 ? start : json::gap_length(bytes);
    if (gap == 0 ? is_control(bytes.front()) : starts_with_size4_header(bytes)) {
      return Error(ErrorCode::frame, "sent bytes that are not JSON");
    }
    if (json::gap_is_unfinished(bytes) && !search.last) return Cut{};
    if (gap > 0) return filler(gap);
  }
  json::Scan scan(search.scanned, search.state);
  std::size_t end = scan.find_end(bytes);
  if (end == 0 && search.last && (scan.in_word() || scan.in_comment())) end = bytes.size();
  if (end != 0) return scan.only_comment() ? filler(end) : Cut{end, 0, end};
  search.scanned = scan.scanned();
  search.state = scan.state();
  return Cut{};
}

SharedFraming make_framing(const Rule& rule) {
  switch (rule.kind) {
    case Rule::Kind::end: return std::make_shared<EndFraming>(rule);
    case Rule::Kind::fixed: return std::make_shared<FixedFraming>(rule);
    case Rule::Kind::none: return std::make_shared<NoFraming>(rule);
    case Rule::Kind::json: return std::make_shared<JsonFraming>(rule);
    case Rule::Kind::automatic: return make_size_framing<4>(rule);
    case Rule::Kind::size: break;
  }
  if (rule.size == 1) return make_size_framing<1>(rule);
  if (rule.size == 2) return make_size_framing<2>(rule);
  return rule.size == 3 ? make_size_framing<3>(rule) : make_size_framing<4>(rule);
}

}  // namespace waybill
