#include "recordings.hpp"

#include <filesystem>
#include <vector>

#include "text/file_names.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

std::vector<std::string> recordings_of(const LinkAddress& address) {
  std::vector<std::string> paths;
  if (address.is("record")) paths.push_back(address.parts().target());
  if (const auto path = address.parts().option("record")) paths.emplace_back(*path);
  return paths;
}

bool is_among_files(const std::string& path, std::span<const std::string> others) {
  const std::filesystem::path file = path_from_utf8(path);
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(file, unknown)) return false;
  for (const std::string& other : others) {
    if (std::filesystem::equivalent(file, path_from_utf8(other == "-" ? "/dev/stdin" : other), unknown)) return true;
  }
  return false;
}

}  // namespace

bool records(const LinkAddress& address) { return !recordings_of(address).empty(); }

Result<void> check_recordings(std::span<const LinkAddress> addresses, std::span<const std::string> inputs) {
  std::vector<std::string> read(inputs.begin(), inputs.end());
  for (const LinkAddress& address : addresses) {
    if (address.is("replay")) read.push_back(address.parts().target());
  }
  std::vector<std::string> written;
  for (const LinkAddress& address : addresses) {
    for (const std::string& path : recordings_of(address)) {
      if (const bool is_read = is_among_files(path, read); is_read || is_among_files(path, written)) {
        return Error(ErrorCode::invalid_argument,
                     concat(path, is_read ? " would be both read and overwritten" : " would hold two recordings",
                            "; record to another file"));
      }
      written.push_back(path);
    }
  }
  return {};
}

}  // namespace waybill::cli
