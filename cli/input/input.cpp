#include "input/input.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "output/console.hpp"
#include "system.hpp"
#include "text/file_names.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

using namespace std::literals;
namespace fs = std::filesystem;

constexpr std::size_t chunk_size = std::size_t{64} << 10;

Error cannot_read(std::string_view name, const std::error_code& fault) {
  return {
      ErrorCode::io, concat("cannot read", name == "-" ? "" : " the file", ": ", fault.message()), {input_name(name)}};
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
  const auto too_large = [&](std::string_view when) {
    return Error(
        ErrorCode::limit,
        concat("the file has more than ", size_text(max_file), when, " (limit: max_file; raise it with --max-file)"),
        {input_name(name)});
  };
  if (size->value_or(0) > max_file) return too_large("");
  const bool typed = name == "-" && is_terminal(standard_input);
  if (typed) note(concat("Reading standard input. End it with ", end_of_input_key, "."));

  out.clear();
  out.reserve(static_cast<std::size_t>(size->value_or(0)));
  for (Input input(name, {});;) {
    const Result<std::string_view> bytes = input.read_bytes();
    if (!bytes) return bytes.error();
    if (bytes->empty()) return {};
    if (input.bytes_read() > max_file) return too_large("");
    if (out.size() + bytes->size() > max_file) return too_large(" once unpacked");
    out.append(*bytes);
    if (*size > 0U && progress_is_due()) {
      show_progress(concat("reading ", name), static_cast<double>(input.bytes_read()) / static_cast<double>(**size));
    }
  }
}

Input::Input(std::string_view name, std::function<Result<void>()> keep_waiting)
    : name_(name),
      keep_waiting_(std::move(keep_waiting)),
      chunk_(chunk_size, '\0'),
      unpacker_([this] { return read_chunk(); }, input_name(name)) {}

Input::~Input() {
  if (file_ > standard_input) close_file(file_);
}

Result<std::string_view> Input::read_chunk() {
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

}  // namespace waybill::cli
