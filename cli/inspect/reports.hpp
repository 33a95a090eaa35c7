// What the page is told. These become JSON by reflection, and web/src/api.ts describes each field.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <waybill/link/link.hpp>
#include <waybill/transport/address.hpp>

#include "inspect/capture.hpp"

namespace waybill::inspect {

struct Setup {
  std::string address{};
  std::string peer_address{};
  bool is_replay = false;
  bool envelope = true;
  std::string schema{};
};

struct EntryReport {
  std::uint64_t id = 0;
  double time = 0;
  EntryKind kind = EntryKind::received;
  Format format = Format::text;
  std::string peer{};
  std::string name{};
  std::uint64_t size = 0;
  std::string text{};
  bool cut = false;
  std::string problem{};
};

struct PeerReport {
  std::uint64_t id = 0;
  std::string address{};
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
  std::string frame{};
  std::string rule{};
  std::uint64_t held = 0;
  std::string preview{};
  std::string advice{};
};

struct LinkReport {
  LinkState state = LinkState::closed;
  bool loopback_only = false;
  std::string last_error{};
  std::optional<double> progress{};
  std::uint64_t peer_count = 0;
  std::vector<PeerReport> peers{};
};

struct Update {
  double now = 0;
  LinkReport link{};
  LinkStats stats{};
  CaptureCounts capture{};
  std::vector<EntryReport> entries{};
};

/// It holds none of the address's secrets.
Setup setup_of(const Link& link, const Address& address, std::string_view schema);

/// Of the entries after `id`, as many of the newest as a page can hold. The page sees any gap in their ids.
Update update_after(std::uint64_t id, const Link& link, const Capture& capture);

/// The received messages, as a file for `replay:`.
Result<std::string> recording_of(const Entries& entries);
/// The received messages that are JSON, one a line.
Result<std::string> json_lines_of(const Entries& entries);

}  // namespace waybill::inspect
