#include "support/raw_socket.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace waybill::test {
namespace {

#ifdef _WIN32
using Handle = SOCKET;
using Length = int;
constexpr int no_signal = 0;
void close_handle(Handle handle) { ::closesocket(handle); }
const auto poll_handles = ::WSAPoll;
const int started = [] {
  WSADATA data;
  return ::WSAStartup(MAKEWORD(2, 2), &data);
}();
#else
using Handle = int;
using Length = std::size_t;
constexpr int no_signal = MSG_NOSIGNAL;
void close_handle(Handle handle) { ::close(handle); }
constexpr auto poll_handles = ::poll;
#endif

template <class Number>
Number checked(Number result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "raw socket");
  return result;
}

Handle handle_of(std::intptr_t handle) { return static_cast<Handle>(handle); }

template <class Call>
void at_loopback(Call call, std::intptr_t handle, std::uint16_t port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  checked(call(handle_of(handle), reinterpret_cast<const sockaddr*>(&address), sizeof address));
}

template <class T>
void set_raw_option(std::intptr_t handle, int level, int name, T value) {
  checked(::setsockopt(handle_of(handle), level, name, reinterpret_cast<const char*>(&value), sizeof value));
}

bool await_socket(std::intptr_t handle, short events, std::chrono::milliseconds wait) {
  pollfd entry{handle_of(handle), events, 0};
  return poll_handles(&entry, 1, static_cast<int>(wait.count())) > 0;
}

}  // namespace

RawSocket::RawSocket(std::intptr_t handle) : handle_(checked(handle)) {}
RawSocket::RawSocket(RawSocket&& other) noexcept : handle_(std::exchange(other.handle_, -1)) {}

RawSocket& RawSocket::operator=(RawSocket&& other) noexcept {
  std::swap(handle_, other.handle_);
  return *this;
}

RawSocket RawSocket::tcp_to(std::uint16_t port) {
  RawSocket socket(static_cast<std::intptr_t>(::socket(AF_INET, SOCK_STREAM, 0)));
  set_raw_option(socket.handle_, IPPROTO_TCP, TCP_NODELAY, 1);
  at_loopback(::connect, socket.handle_, port);
  return socket;
}

RawSocket RawSocket::udp_to(std::uint16_t port) {
  RawSocket socket(static_cast<std::intptr_t>(::socket(AF_INET, SOCK_DGRAM, 0)));
  at_loopback(::connect, socket.handle_, port);
  return socket;
}

RawSocket RawSocket::tcp_listener() {
  RawSocket socket(static_cast<std::intptr_t>(::socket(AF_INET, SOCK_STREAM, 0)));
  at_loopback(::bind, socket.handle_, 0);
  checked(::listen(handle_of(socket.handle_), 16));
  return socket;
}

std::uint16_t RawSocket::port() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  checked(::getsockname(handle_of(handle_), reinterpret_cast<sockaddr*>(&address), &size));
  return ntohs(address.sin_port);
}

RawSocket RawSocket::accept() const {
  return RawSocket(static_cast<std::intptr_t>(::accept(handle_of(handle_), nullptr, nullptr)));
}

void RawSocket::write(std::string_view bytes) const {
  do {
    const auto sent = checked(::send(handle_of(handle_), bytes.data(), static_cast<Length>(bytes.size()), no_signal));
    bytes.remove_prefix(static_cast<std::size_t>(sent));
  } while (!bytes.empty());
}

std::string RawSocket::read_some(std::size_t most) const {
  std::string bytes(most, '\0');
  const auto size = ::recv(handle_of(handle_), bytes.data(), static_cast<Length>(most), 0);
  bytes.resize(size < 0 ? 0 : static_cast<std::size_t>(size));
  return bytes;
}

std::string RawSocket::read(std::size_t size) const {
  std::string bytes;
  while (bytes.size() < size) {
    const std::string more = read_some(std::min<std::size_t>(size - bytes.size(), 65536));
    if (more.empty()) break;
    bytes += more;
  }
  return bytes;
}

bool RawSocket::is_readable(std::chrono::milliseconds wait) const { return await_socket(handle_, POLLIN, wait); }
bool RawSocket::is_writable(std::chrono::milliseconds wait) const { return await_socket(handle_, POLLOUT, wait); }

bool RawSocket::half_close() const { return ::shutdown(handle_of(handle_), 1) == 0; }

void RawSocket::reset() {
  set_raw_option(handle_, SOL_SOCKET, SO_LINGER, linger{1, 0});
  close();
}

void RawSocket::close() {
  if (handle_ >= 0) close_handle(handle_of(std::exchange(handle_, -1)));
}

}  // namespace waybill::test
