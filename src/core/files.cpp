#include "core/files.hpp"

#include <algorithm>
#include <limits>
#include <random>

#include "core/compression.hpp"
#include "core/file_system.hpp"
#include "text/text.hpp"

namespace waybill {
namespace {

namespace fs = std::filesystem;

Error file_error(const fs::path& path, ErrorCode code, std::string reason) {
  return {code, std::move(reason), {.source = path_text(path)}};
}

/// Systems word the commonest causes in different ways, and some in the user's language.
std::string cause_of(const std::error_code& error, std::string_view if_missing) {
  if (error == std::errc::no_such_file_or_directory) return std::string(if_missing);
  if (error == std::errc::permission_denied) return "permission denied";
  if (error == std::errc::no_space_on_device) return "no space left on the disk";
  std::string cause(trimmed(error.message()));
  if (!cause.empty()) cause.front() = to_lower(cause.front());
  return cause;
}

Error cannot(std::string_view verb, const fs::path& path, std::string_view cause) {
  return file_error(path, ErrorCode::io, concat("cannot ", verb, " the file: ", cause));
}

Result<void> check_names_a_file(std::string_view verb, const fs::path& path) {
  if (path.empty()) return cannot(verb, path, "the path is empty");
  if (path.native().find(fs::path::value_type{}) != fs::path::string_type::npos) {
    return cannot(verb, path, "the path holds a NUL");
  }
  std::error_code unknown;
  if (fs::is_directory(path, unknown)) return cannot(verb, path, "it is a folder");
  return {};
}

Error too_large(const fs::path& path, std::string_view size, std::uint64_t max_file) {
  return file_error(path, ErrorCode::limit,
                    concat("the file has ", size, " (limit: max_file, ", size_text(max_file), ")"));
}

/// A free name beside `target`. Its length does not depend on the target's, which may be the longest allowed.
fs::path spare_beside(const fs::path& target) {
  std::random_device random;
  return target.parent_path() / concat(".waybill-", random(), "-", random(), ".tmp");
}

Result<void> unpack_in_place(Buffer& contents, const fs::path& path, std::uint64_t max_file) {
  const Compression compression = compression_of(contents.view());
  if (compression == Compression::none) return {};
  const Buffer packed = std::move(contents);
  contents = Buffer();
  const Result<void> unpacked = decompress(compression, packed.view(), contents, max_file);
  return unpacked ? unpacked : unpacked.error().in(path_text(path));
}

}  // namespace

Result<void> read_file(const fs::path& path, Buffer& out, std::uint64_t max_file) {
  out.clear();
  if (Result<void> named = check_names_a_file("read", path); !named) return named;
  std::error_code error;
  const file_system::Input input(path, error);
  if (error) return cannot("read", path, cause_of(error, "no such file"));
  max_file = std::min<std::uint64_t>(max_file, std::numeric_limits<std::size_t>::max() / 2);
  const std::uint64_t expected = input.size();
  if (expected > max_file) return too_large(path, size_text(expected), max_file);

  // One spare byte lets the last read find the end without growing the buffer.
  out.reserve(static_cast<std::size_t>(expected) + 1);
  while (out.size() <= max_file) {
    out.reserve(out.size() + 1);
    const std::size_t room = std::min(out.capacity(), static_cast<std::size_t>(max_file) + 1) - out.size();
    const std::size_t count = input.read({out.data() + out.size(), room}, error);
    if (error) return cannot("read", path, cause_of(error, "no such file"));
    if (count == 0) return unpack_in_place(out, path, max_file);
    out.resize(out.size() + count);
  }
  return too_large(path, concat("more than ", size_text(max_file)), max_file);
}

Result<void> replace_file(const fs::path& path, std::string_view contents) {
  if (Result<void> named = check_names_a_file("write", path); !named) return named;
  std::error_code error;
  if (file_system::is_stream(path)) {
    error = file_system::write_stream(path, contents);
  } else if (const fs::path target = file_system::link_target(path, error); !error) {
    error = file_system::replace(target, spare_beside(target), contents);
  }
  if (error) return cannot("write", path, cause_of(error, "its folder does not exist"));
  return {};
}

}  // namespace waybill
