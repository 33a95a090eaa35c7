// What TCP and UDP share: finding hosts, and the words for addresses and faults.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/address.hpp>
#include <boost/asio/ip/basic_resolver.hpp>

#include "text/text.hpp"
#include "transport/options.hpp"

namespace waybill::transport {

using IpAddress = boost::asio::ip::address;

/// An IPv4 peer of an IPv6 socket appears as plain IPv4.
inline std::string ip_text(const IpAddress& address, std::uint16_t port) {
  if (address.is_v6() && address.to_v6().is_v4_mapped()) {
    return endpoint_text(boost::asio::ip::make_address_v4(boost::asio::ip::v4_mapped, address.to_v6()).to_string(),
                         port);
  }
  return endpoint_text(address.to_string(), port);
}

inline Error cannot_listen(const IpAddress& address, std::uint16_t port, const boost::system::error_code& fault) {
  std::string advice;
  if (fault == boost::asio::error::address_in_use) advice = "; stop the program that has it, or choose another";
  if (fault == boost::system::errc::address_not_available) {
    advice = concat("; ", address.to_string(), " is not an address of this machine, and 0.0.0.0 means all that are");
  }
  return {ErrorCode::connection, concat("cannot listen on port ", port, ": ", fault.message(), advice)};
}

/// Finds a host's addresses, IPv4 first: that is all that the plugin, and most listeners, are on.
template <class Protocol>
class HostFinder {
 public:
  using Found = Result<std::vector<IpAddress>>;

  HostFinder(boost::asio::io_context& context, std::string host) : resolver_(context), host_(std::move(host)) {}

  /// Empty if the host is a name.
  [[nodiscard]] std::vector<IpAddress> literal() const {
    boost::system::error_code fault;
    const IpAddress address = boost::asio::ip::make_address(host_, fault);
    return fault ? std::vector<IpAddress>() : std::vector{address};
  }

  /// Blocks for a name.
  Found find() {
    if (std::vector<IpAddress> addresses = literal(); !addresses.empty()) return addresses;
    boost::system::error_code fault;
    const auto entries = resolver_.resolve(host_, "0", Resolver::numeric_service, fault);
    return sorted(fault, entries);
  }

  /// Calls back at once unless the host is a name.
  template <class Callback>
  void find(Callback callback) {
    if (std::vector<IpAddress> addresses = literal(); !addresses.empty()) return callback(Found(std::move(addresses)));
    resolver_.async_resolve(host_, "0", Resolver::numeric_service,
                            [this, callback](const boost::system::error_code& fault, const Entries& entries) {
                              callback(sorted(fault, entries));
                            });
  }

 private:
  using Resolver = boost::asio::ip::basic_resolver<Protocol>;
  using Entries = typename Resolver::results_type;

  Found sorted(const boost::system::error_code& fault, const Entries& entries) const {
    std::vector<IpAddress> addresses;
    for (const auto& entry : entries) {
      const IpAddress address = entry.endpoint().address();
      if (std::find(addresses.begin(), addresses.end(), address) == addresses.end()) addresses.push_back(address);
    }
    if (addresses.empty()) {
      return Error(ErrorCode::connection, concat("cannot find the host ", in_quotes(host_), ": ", fault.message()));
    }
    std::stable_partition(addresses.begin(), addresses.end(), [](const IpAddress& address) { return address.is_v4(); });
    return addresses;
  }

  Resolver resolver_;
  std::string host_;
};

}  // namespace waybill::transport
