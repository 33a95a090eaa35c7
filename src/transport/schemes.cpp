// The table of schemes: the built-in ones, and those that users add.
#include <algorithm>
#include <mutex>
#include <vector>

#include "core/text.hpp"
#include "transport/transport.hpp"

namespace waybill::transport {

// Each is defined in the file or folder of its name.
Open open_loop;
Open open_shm;
Open open_shm_listen;
Open open_tcp;
Open open_tcp_listen;
Open open_udp;
Open open_udp_listen;
Open open_unix;
Open open_unix_listen;

namespace {

std::vector<Scheme> built_in_schemes() {
  using enum Role;
  using enum Shape;
  return {
      {"tcp", client, stream, "size4", "keepalive", open_tcp},
      {"tcp-listen", listener, stream, "size4", "keepalive", open_tcp_listen},
      {"unix", client, stream, "size4", "", open_unix},
      {"unix-listen", listener, stream, "size4", "", open_unix_listen},
      {"udp", client, packets, "size4", "broadcast ttl interface", open_udp},
      {"udp-listen", listener, packets, "size4", "expire interface", open_udp_listen},
      {"shm", client, packets, "none", "", open_shm},
      {"shm-listen", listener, packets, "none", "ring", open_shm_listen},
      {"loop", member, packets, "none", "", open_loop},
  };
}

struct Table {
  std::mutex mutex;
  std::vector<Scheme> schemes = built_in_schemes();
};

Table& table() {
  static Table table;
  return table;
}

}  // namespace

Result<Scheme> find_scheme(std::string_view name) {
  const std::lock_guard lock(table().mutex);
  std::vector<std::string_view> names;
  for (const Scheme& scheme : table().schemes) {
    if (scheme.name == name) return scheme;
    names.push_back(scheme.name);
  }
  std::string advice = did_you_mean(name, names);
  if (advice.empty()) advice = concat("; the schemes are ", listed(names, "and", names.size()));
  return Error(ErrorCode::invalid_argument, concat("unknown scheme ", in_quotes(name), advice));
}

Result<void> add_scheme(Scheme scheme) {
  const std::lock_guard lock(table().mutex);
  std::vector<Scheme>& schemes = table().schemes;
  if (std::any_of(schemes.begin(), schemes.end(), [&](const Scheme& other) { return other.name == scheme.name; })) {
    return Error(ErrorCode::invalid_argument, concat("the scheme ", in_quotes(scheme.name), " is taken"));
  }
  schemes.push_back(std::move(scheme));
  return {};
}

}  // namespace waybill::transport
