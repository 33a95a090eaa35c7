// A peer that shares no code with Waybill, and can misbehave: a blocking IPv4 socket on loopback.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace waybill::test {

/// Its calls throw if the system refuses.
class RawSocket {
 public:
  static RawSocket tcp_to(std::uint16_t port);
  static RawSocket udp_to(std::uint16_t port);
  static RawSocket tcp_listener();

  RawSocket(RawSocket&& other) noexcept;
  RawSocket& operator=(RawSocket&& other) noexcept;
  ~RawSocket() { close(); }

  [[nodiscard]] std::uint16_t port() const;
  [[nodiscard]] RawSocket accept() const;
  /// All of it, or one datagram.
  void write(std::string_view bytes) const;
  /// One read or datagram. Empty at the end of a stream, however it ends.
  [[nodiscard]] std::string read_some(std::size_t most = 65536) const;
  /// Fewer only if the stream ends.
  [[nodiscard]] std::string read(std::size_t size = std::string::npos) const;
  [[nodiscard]] bool is_readable(std::chrono::milliseconds wait) const;
  [[nodiscard]] bool is_writable(std::chrono::milliseconds wait) const;
  /// False if the connection has gone.
  bool half_close() const;
  /// Ends the connection as a crash does.
  void reset();
  void close();

 private:
  explicit RawSocket(std::intptr_t handle);

  std::intptr_t handle_;
};

/// A message under `frame=size4`.
inline std::string size4(std::string_view message) {
  std::string frame;
  for (int shift = 24; shift >= 0; shift -= 8) frame += static_cast<char>(message.size() >> shift);
  return frame.append(message);
}

}  // namespace waybill::test
