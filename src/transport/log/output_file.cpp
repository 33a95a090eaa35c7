#include "transport/log/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <algorithm>
#include <cerrno>

namespace waybill::transport {
namespace {

#ifdef _WIN32
int open_for_writing(const wchar_t* path, int flags) {
  return ::_wopen(path, flags | O_WRONLY | O_CREAT | O_BINARY | O_NOINHERIT, _S_IREAD | _S_IWRITE);
}
int write_part(int file, const char* bytes, unsigned size) { return ::_write(file, bytes, size); }
int sync_to_disk(int file) { return ::_commit(file); }
void close_descriptor(int file) { ::_close(file); }
#else
int open_for_writing(const char* path, int flags) {
  return ::open(path, flags | O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
}
int write_part(int file, const char* bytes, unsigned size) { return static_cast<int>(::write(file, bytes, size)); }
int sync_to_disk(int file) { return ::fsync(file); }
void close_descriptor(int file) { ::close(file); }
#endif

std::error_code from_errno() noexcept { return {errno, std::generic_category()}; }

}  // namespace

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close_descriptor(descriptor_);
}

std::error_code OutputFile::create(const std::filesystem::path& path, bool overwrite) {
  std::error_code unknown;
  const bool device_or_pipe = std::filesystem::is_other(path, unknown);
  const int existing = overwrite ? O_TRUNC : O_EXCL;
  descriptor_ = open_for_writing(path.c_str(), device_or_pipe ? 0 : existing);
  return descriptor_ < 0 ? from_errno() : std::error_code();
}

std::error_code OutputFile::write(std::string_view& bytes) const noexcept {
  while (!bytes.empty()) {
    const auto size = static_cast<unsigned>(std::min(bytes.size(), std::size_t{1} << 30));
    const int written = write_part(descriptor_, bytes.data(), size);
    if (written < 0 && errno != EINTR) return from_errno();
    bytes.remove_prefix(static_cast<std::size_t>(std::max(written, 0)));
  }
  return {};
}

// A device or a pipe cannot be synced, and has no need to be.
std::error_code OutputFile::sync() const noexcept {
  return sync_to_disk(descriptor_) == 0 || errno == EINVAL || errno == EBADF ? std::error_code() : from_errno();
}

}  // namespace waybill::transport
