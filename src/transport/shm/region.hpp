// The memory of one connection, on Linux. It has no name: the listener passes it over a Unix socket, and the system
// frees it when both sides are gone, however they go.
#pragma once

#include <cstddef>
#include <optional>
#include <utility>

#include <waybill/core/result.hpp>

#include "transport/shm/ring.hpp"

namespace waybill::transport::shm {

class Region {
 public:
  /// Makes two rings of this size, a power of two, and sends them to the peer.
  static Result<Region> offer(int socket, std::size_t ring_size);
  /// The socket must be readable.
  static Result<Region> accept(int socket);

  Region(Region&& other) noexcept : memory_(std::exchange(other.memory_, nullptr)), size_(other.size_) {}
  Region& operator=(Region&& other) = delete;
  ~Region();

  /// 0 carries what the listener sends, and 1 what the client does.
  [[nodiscard]] Ring ring(std::size_t index) const noexcept;

 private:
  Region(char* memory, std::size_t size) noexcept : memory_(memory), size_(size) {}
  static Result<Region> map(int file, std::size_t size);

  char* memory_;
  std::size_t size_;
};

/// The process at the other end of a Unix socket, unless it is another user's.
std::optional<long> process_of_same_user(int socket);

}  // namespace waybill::transport::shm
