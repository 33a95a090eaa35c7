// The table of schemes: the built-in ones, and those that users add.
#include <algorithm>
#include <mutex>
#include <vector>

#include "text/text.hpp"
#include "transport/transport.hpp"

namespace waybill::transport {

// Each is defined in the file or folder of its name.
Open open_loop;
Open open_nats;
Open open_record;
Open open_replay;
Open open_shm;
Open open_shm_listen;
Open open_shm_slot;
Open open_tcp;
Open open_tcp_listen;
Open open_tls;
Open open_tls_listen;
Open open_udp;
Open open_udp_listen;
Open open_unix;
Open open_unix_listen;
Open open_ws;
Open open_ws_listen;

namespace {

std::vector<Scheme> built_in_schemes() {
  using enum Role;
  using enum Shape;
  const std::string tls_listen = " cert key key_password ca";
  const std::string tls = tls_listen + " verify server_name";
  const std::string ws = "keepalive ping protocol header binary";
  return {
      {"tcp", client, stream, "size4", "keepalive", open_tcp},
      {"tcp-listen", listener, stream, "size4", "keepalive", open_tcp_listen},
      {"tls", client, stream, "size4", "keepalive" + tls, open_tls},
      {"tls-listen", listener, stream, "size4", "keepalive" + tls_listen, open_tls_listen},
      {"unix", client, stream, "size4", "", open_unix},
      {"unix-listen", listener, stream, "size4", "", open_unix_listen},
      {"udp", client, packets, "size4", "broadcast ttl interface", open_udp},
      {"udp-listen", listener, packets, "size4", "expire interface", open_udp_listen},
      {"ws", client, packets, "none", ws + " query", open_ws},
      {"ws-listen", listener, packets, "none", ws + " origin", open_ws_listen},
      {"wss", client, packets, "none", ws + " query" + tls, open_ws},
      {"wss-listen", listener, packets, "none", ws + " origin" + tls_listen, open_ws_listen},
      {"shm", client, packets, "none", "", open_shm},
      {"shm-listen", listener, packets, "none", "ring", open_shm_listen},
      {"shm-slot", client, packets, "size4", "size interval hold", open_shm_slot},
      {"record", client, packets, "size4", "", open_record},
      {"replay", client, packets, "", "speed loop from to class direction max_file", open_replay},
      {"loop", member, packets, "none", "", open_loop},
      {"nats", client, packets, "none",
       "queue stream subscribe replicas ack_wait prefetch keepalive token creds tls ca cert key", open_nats},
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
