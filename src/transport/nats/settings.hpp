#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include <waybill/core/result.hpp>
#include <waybill/transport/address.hpp>

namespace waybill::transport::nats {

/// What `nats://HOST:PORT,HOST:PORT/SUBJECT?...` says. Strings are empty where absent.
struct Settings {
  static Result<Settings> from(const Address& address);

  [[nodiscard]] bool durable() const noexcept { return !stream.empty(); }
  [[nodiscard]] bool has_wildcard() const noexcept;

  std::vector<std::string> servers;  ///< As `host:port`.
  std::string subject;
  std::string queue;
  std::string stream;
  bool subscribe = true;

  std::string user;
  std::string password;
  std::string token;
  std::string credentials_file;
  bool tls = false;
  std::string ca_file;
  std::string certificate_file;
  std::string key_file;

  std::chrono::milliseconds keepalive{};
  std::chrono::nanoseconds ack_wait{};
  std::size_t prefetch = 0;
  int replicas = 0;  ///< 0 leaves it to the size of the cluster.
  std::size_t max_pending = 0;
};

}  // namespace waybill::transport::nats
