#ifdef __linux__

#include "transport/shm/region.hpp"

#include <array>
#include <bit>
#include <cerrno>
#include <cstring>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "text/text.hpp"

namespace waybill::transport::shm {
namespace {

/// Changes with the layout.
constexpr std::string_view greeting = "waybill shm 1";
constexpr std::size_t states_size = 4096;
static_assert(2 * sizeof(RingState) <= states_size);

Error memory_error(std::string_view action) {
  return {ErrorCode::connection, concat("cannot ", action, " shared memory: ", std::generic_category().message(errno))};
}

class File {
 public:
  explicit File(int descriptor) noexcept : descriptor_(descriptor) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }
  [[nodiscard]] int get() const noexcept { return descriptor_; }

 private:
  int descriptor_;
};

/// The greeting, with room for one descriptor.
struct Parcel {
  Parcel() {
    header.msg_iov = &part;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
  }
  Parcel(const Parcel&) = delete;
  Parcel& operator=(const Parcel&) = delete;

  std::array<char, greeting.size()> text{};
  iovec part{text.data(), text.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{};
};

}  // namespace

Result<Region> Region::map(int file, std::size_t size) {
  void* const memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) return memory_error("map");
  return Region(static_cast<char*>(memory), size);
}

Result<Region> Region::offer(int socket, std::size_t ring_size) {
  const std::size_t size = states_size + (2 * ring_size);
  const File file(::memfd_create("waybill", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  // Sealed, because touching memory that the peer has cut off would kill this process.
  if (file.get() < 0 || ::fchmod(file.get(), S_IRUSR | S_IWUSR) != 0 ||
      ::ftruncate(file.get(), static_cast<off_t>(size)) != 0 ||
      ::fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    return memory_error("make");
  }
  Result<Region> region = map(file.get(), size);
  if (!region) return region;

  Parcel parcel;
  greeting.copy(parcel.text.data(), parcel.text.size());
  cmsghdr* const control = CMSG_FIRSTHDR(&parcel.header);
  control->cmsg_level = SOL_SOCKET;
  control->cmsg_type = SCM_RIGHTS;
  control->cmsg_len = CMSG_LEN(sizeof(int));
  const int descriptor = file.get();
  std::memcpy(CMSG_DATA(control), &descriptor, sizeof descriptor);
  if (::sendmsg(socket, &parcel.header, MSG_NOSIGNAL | MSG_DONTWAIT) < 0) {
    return errno == EPIPE ? Error(ErrorCode::closed, "the peer has gone") : memory_error("pass on");
  }
  return region;
}

Result<Region> Region::accept(int socket) {
  Parcel parcel;
  const ssize_t got = ::recvmsg(socket, &parcel.header, MSG_CMSG_CLOEXEC | MSG_DONTWAIT);
  const cmsghdr* const control = got > 0 ? CMSG_FIRSTHDR(&parcel.header) : nullptr;
  if (control == nullptr || control->cmsg_type != SCM_RIGHTS || control->cmsg_len != CMSG_LEN(sizeof(int))) {
    return Error(ErrorCode::connection, "cannot connect: the listener gave no shared memory");
  }
  int descriptor = -1;
  std::memcpy(&descriptor, CMSG_DATA(control), sizeof descriptor);
  const File file(descriptor);
  struct stat facts{};
  if (::fstat(file.get(), &facts) != 0) return memory_error("measure");
  const auto size = static_cast<std::size_t>(facts.st_size);
  if (std::string_view(parcel.text.data(), parcel.text.size()) != greeting || size < 2 * states_size ||
      !std::has_single_bit(size - states_size)) {
    return Error(ErrorCode::connection, "cannot connect: the listener's shared memory has another layout");
  }
  return map(file.get(), size);
}

Region::~Region() {
  if (memory_ != nullptr) ::munmap(memory_, size_);
}

Ring Region::ring(std::size_t index) const noexcept {
  const std::size_t ring_size = (size_ - states_size) / 2;
  return {reinterpret_cast<RingState*>(memory_) + index, {memory_ + states_size + (index * ring_size), ring_size}};
}

std::optional<long> process_of_same_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != ::geteuid()) return std::nullopt;
  return peer.pid;
}

}  // namespace waybill::transport::shm

#endif
