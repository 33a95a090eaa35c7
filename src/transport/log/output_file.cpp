#include "transport/log/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#ifdef _WIN32
#include <io.h>
#else
#include <pthread.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cerrno>
#include <csignal>

namespace waybill::transport {
namespace {

#ifdef _WIN32
int open_for_writing(const wchar_t* path, int flags) {
  return ::_wopen(path, flags | O_WRONLY | O_CREAT | O_BINARY | O_NOINHERIT, _S_IREAD | _S_IWRITE);
}
int write_part(int file, const char* bytes, unsigned size) { return ::_write(file, bytes, size); }
int write_to_pipe(int file, const char* bytes, unsigned size) { return write_part(file, bytes, size); }
int sync_to_disk(int file) { return ::_commit(file); }
void close_descriptor(int file) { ::_close(file); }
#else
int open_for_writing(const char* path, int flags) {
  return ::open(path, flags | O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
}
int write_part(int file, const char* bytes, unsigned size) { return static_cast<int>(::write(file, bytes, size)); }
int sync_to_disk(int file) { return ::fsync(file); }
void close_descriptor(int file) { ::close(file); }

/// A pipe whose reader has gone raises SIGPIPE, which would end the user's program. This takes the signal back.
int write_to_pipe(int file, const char* bytes, unsigned size) {
  sigset_t pipe_signal;
  sigemptyset(&pipe_signal);
  sigaddset(&pipe_signal, SIGPIPE);
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &pipe_signal, &before);
  const int written = write_part(file, bytes, size);
  const int fault = errno;
  // A write that the reader's going cuts short raises it too.
  if (sigset_t pending; written != static_cast<int>(size) && sigismember(&before, SIGPIPE) == 0 &&
                        sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE) == 1) {
    int taken = 0;
    sigwait(&pipe_signal, &taken);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = fault;
  return written;
}
#endif

std::error_code from_errno() noexcept { return {errno, std::generic_category()}; }

}  // namespace

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close_descriptor(descriptor_);
}

std::error_code OutputFile::create(const std::filesystem::path& path, bool overwrite) {
  std::error_code unknown;
  is_device_or_pipe_ = std::filesystem::is_other(path, unknown);
  const int existing = overwrite ? O_TRUNC : O_EXCL;
  descriptor_ = open_for_writing(path.c_str(), is_device_or_pipe_ ? 0 : existing);
  return descriptor_ < 0 ? from_errno() : std::error_code();
}

std::error_code OutputFile::write(std::string_view& bytes) const noexcept {
  while (!bytes.empty()) {
    const auto size = static_cast<unsigned>(std::min(bytes.size(), std::size_t{1} << 30));
    const int written = (is_device_or_pipe_ ? write_to_pipe : write_part)(descriptor_, bytes.data(), size);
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
