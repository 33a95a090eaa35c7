#include "input.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "console.hpp"
#include "core/encoding.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "system.hpp"

namespace waybill::cli {
namespace {

using namespace std::literals;
namespace fs = std::filesystem;

constexpr std::size_t chunk_size = std::size_t{64} << 10;

Error cannot_read(std::string_view name, const std::error_code& fault) {
  return {
      ErrorCode::io, concat("cannot read", name == "-" ? "" : " the file", ": ", fault.message()), {input_name(name)}};
}

std::string unit_of(char16_t value, std::size_t size, bool big_endian) {
  std::string bytes(size, '\0');
  bytes[0] = static_cast<char>(value & 0xFF);
  bytes[1] = static_cast<char>(value >> 8);
  if (big_endian) std::ranges::reverse(bytes);
  return bytes;
}

}  // namespace

std::string input_name(std::string_view name) { return std::string(name == "-" ? "<stdin>" : name); }

Result<std::optional<std::uint64_t>> probe_input(std::string_view name) {
  if (name == "-") return std::optional<std::uint64_t>();
  const fs::path path = path_from_utf8(name);
  std::error_code fault;
  const fs::file_status status = fs::status(path, fault);
  if (fs::is_directory(status)) return cannot_read(name, std::make_error_code(std::errc::is_a_directory));
  if (fault && (name.starts_with('{') || name.starts_with('['))) {
    return Error(ErrorCode::invalid_argument,
                 "JSON is read from a file or from standard input, not from an argument: "
                 "echo '{...}' | waybill ...");
  }
  if (fault) return cannot_read(name, fault);
  const std::uint64_t size = fs::file_size(path, fault);
  return fault ? std::optional<std::uint64_t>() : size;
}

Result<void> read_whole(std::string_view name, Buffer& out, std::uint64_t max_file) {
  const Result<std::optional<std::uint64_t>> size = probe_input(name);
  if (!size) return size.error();
  const Error too_large(
      ErrorCode::limit,
      concat("the file has more than ", size_text(max_file), " (limit: max_file; raise it with --max-file)"),
      {input_name(name)});
  if (size->value_or(0) > max_file) return too_large;
  const bool typed = name == "-" && is_terminal(standard_input);
  if (typed) note(concat("Reading standard input. End it with ", end_of_input_key, "."));

  out.clear();
  out.reserve(static_cast<std::size_t>(size->value_or(0)));
  for (Input input(name, {});;) {
    const Result<std::string_view> bytes = input.read_bytes();
    if (!bytes) return bytes.error();
    if (bytes->empty()) return {};
    if (input.bytes_read() > max_file) return too_large;
    out.append(*bytes);
    if (*size > 0U && progress_is_due()) {
      show_progress(concat("reading ", name), static_cast<double>(out.size()) / static_cast<double>(**size));
    }
  }
}

Input::Input(std::string_view name, std::function<Result<void>()> keep_waiting)
    : name_(name), keep_waiting_(std::move(keep_waiting)), chunk_(chunk_size, '\0') {}

Input::~Input() {
  if (file_ > standard_input) close_file(file_);
}

Result<std::string_view> Input::read_bytes() {
  if (file_ < 0) file_ = name_ == "-" ? standard_input : open_for_reading(path_from_utf8(name_));
  if (file_ < 0) return cannot_read(name_, {errno, std::generic_category()});
  while (!ended_) {
    if (wait_for_input(file_, 100ms)) {
      const std::int64_t size = read_some(file_, chunk_);
      if (size >= 0) {
        ended_ = size == 0;
        bytes_read_ += static_cast<std::uint64_t>(size);
        return std::string_view(chunk_.data(), static_cast<std::size_t>(size));
      }
      if (errno != EINTR && errno != EAGAIN) return cannot_read(name_, {errno, std::generic_category()});
    }
    if (const Result<void> waited = keep_waiting_ ? keep_waiting_() : Result<void>(); !waited) return waited.error();
  }
  return std::string_view();
}

Result<bool> Input::read_text(std::string& text) {
  for (const std::size_t before = text.size(); text.size() == before;) {
    if (ended_) return false;
    const Result<std::string_view> bytes = read_bytes();
    if (!bytes) return bytes.error();
    undecoded_ += *bytes;
    if (unit_size_ == 0 && !detect_encoding(ended_)) continue;
    if (const Result<void> decoded = decode(text, ended_); !decoded) return decoded.error();
  }
  return true;
}

/// By the byte order mark, which it removes, or else by the zeros in the first character. False if it needs more bytes.
bool Input::detect_encoding(bool ended) {
  const std::string_view start = std::string_view(undecoded_).substr(0, 4);
  const bool doubtful = start.substr(0, 2).find_first_of("\0\xEF\xFE\xFF"sv) != std::string_view::npos;
  if (!ended && start != "\n" && start.size() < (doubtful ? 4U : 2U)) return false;
  unit_size_ = 1;
  if (start.starts_with("\xEF\xBB\xBF")) {
    undecoded_.erase(0, 3);
    return true;
  }
  for (const std::size_t size : {4U, 2U}) {
    for (const bool big_endian : {false, true}) {
      if (start.size() < size) continue;
      const auto low = static_cast<unsigned char>(start[big_endian ? size - 1 : 0]);
      const bool marked = start.starts_with(unit_of(0xFEFF, size, big_endian));
      if (!marked && (low == 0 || !start.starts_with(unit_of(low, size, big_endian)))) continue;
      unit_size_ = size;
      big_endian_ = big_endian;
      undecoded_.erase(0, marked ? size : 0);
      return true;
    }
  }
  return true;
}

Result<void> Input::decode(std::string& text, bool ended) {
  if (unit_size_ == 1) {
    append_lines(text, undecoded_);
    undecoded_.clear();
    return {};
  }
  std::size_t whole = undecoded_.size() - (ended ? 0 : undecoded_.size() % unit_size_);
  const bool half_a_pair =
      !ended && unit_size_ == 2 && whole != 0 && (undecoded_[whole - (big_endian_ ? 2 : 1)] & 0xFC) == 0xD8;
  if (half_a_pair) whole -= 2;
  // Each piece is given a mark, and then a space, so that nothing in it can pass for part of the mark.
  const std::string piece = concat(unit_of(0xFEFF, unit_size_, big_endian_), unit_of(' ', unit_size_, big_endian_),
                                   std::string_view(undecoded_).substr(0, whole));
  undecoded_.erase(0, whole);
  std::string storage;
  const Result<std::string_view> utf8 = as_utf8(piece, storage);
  if (!utf8) return Error(utf8.error().code(), utf8.error().reason(), {input_name(name_)});
  append_lines(text, utf8->substr(1));
  return {};
}

void Input::append_lines(std::string& text, std::string_view piece) {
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

}  // namespace waybill::cli
