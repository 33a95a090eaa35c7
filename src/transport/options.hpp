// Reading the parts of an address. Errors name the option and what it takes.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include <waybill/core/result.hpp>
#include <waybill/transport/address.hpp>

namespace waybill::transport {

/// Gives each option's value, or the fallback where it is absent or bad, and keeps the first error for `result`.
/// Errors quote the value, so read secrets with `Address::option`.
class OptionReader {
 public:
  explicit OptionReader(const Address& address) noexcept : address_(&address) {}

  /// `1`, `true`, `yes` or `on`, or their opposites.
  bool flag(std::string_view name, bool fallback = false);
  std::uint64_t count(std::string_view name, std::uint64_t fallback, std::uint64_t least, std::uint64_t most);
  /// Bytes, or a number with `KiB`, `MiB` or `GiB`.
  std::size_t size(std::string_view name, std::size_t fallback, std::size_t least = 1);
  /// Finite and not negative.
  double number(std::string_view name, double fallback);
  /// Seconds, or a number with `s`, `ms` or `us`.
  std::chrono::nanoseconds time(std::string_view name, std::chrono::nanoseconds fallback);
  /// The index of the value among the choices.
  std::size_t choice(std::string_view name, std::initializer_list<std::string_view> choices, std::size_t fallback = 0);

  [[nodiscard]] Result<void> result() const { return error_ ? Result<void>(*error_) : Result<void>(); }

 private:
  void refuse(std::string_view name, std::string_view value, std::string_view expected);

  const Address* address_;
  std::optional<Error> error_;
};

struct Endpoint {
  std::string host;  ///< Without brackets. `127.0.0.1` if none was written, and `0.0.0.0` for `*`.
  std::uint16_t port = 0;
  std::string path;  ///< From its first `/`, or empty.
};

/// Takes `host:port/path` apart, where the host may be `[::1]`. Without a default, the port must be there.
Result<Endpoint> parse_endpoint(std::string_view target, std::optional<std::uint16_t> default_port = {});
/// For an address that may have no path, user or password.
Result<Endpoint> parse_bare_endpoint(const Address& address);

/// `host:port`, with brackets around an IPv6 host.
std::string endpoint_text(std::string_view host, std::uint16_t port);

/// `5 s` or `250 ms`.
std::string time_text(std::chrono::nanoseconds time);

}  // namespace waybill::transport
