#include "inspect/reports.hpp"

#include <algorithm>
#include <chrono>
#include <cstddef>

#include <waybill/frame/advice.hpp>
#include <waybill/recording/recording.hpp>

#include "inspect/json_text.hpp"
#include "text/bytes.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace waybill::inspect {
namespace {

constexpr std::size_t most_entries_in_update = 20'000;
constexpr std::size_t most_text_in_update = std::size_t{16} << 20;
constexpr std::size_t most_bytes_shown = std::size_t{4} << 20;
constexpr std::size_t most_peers_shown = 100;

double milliseconds_of(std::chrono::system_clock::duration time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

/// At most `most` bytes of UTF-8, without splitting a character.
std::string_view start_of(std::string_view text, std::size_t most) {
  while (most < text.size() && is_continuation(text[most])) --most;
  return text.substr(0, most);
}

EntryReport report_of(const Entry& entry) {
  const std::string_view bytes = entry.bytes;
  return {.id = entry.id,
          .time = milliseconds_of(entry.time.time_since_epoch()),
          .kind = entry.kind,
          .format = entry.format,
          .peer = printable(entry.peer),
          .name = entry.name,
          .size = bytes.size(),
          .text = entry.format == Format::bytes ? to_hex(bytes.substr(0, most_bytes_shown))
                                                : std::string(start_of(bytes, most_bytes_shown)),
          .cut = bytes.size() > most_bytes_shown,
          .problem = entry.problem};
}

PeerReport report_of(const PeerStatus& status) {
  return {.id = status.peer.id(),
          .address = printable(status.peer.address()),
          .messages = status.messages_received,
          .bytes = status.bytes_received,
          .frame = status.frame,
          .rule = plugin_packet_rule(status.frame),
          .held = status.bytes_held,
          .preview = hex_preview(status.held_preview),
          .advice = advice_on_stream(status.frame, status.held_preview)};
}

LinkReport report_of(const LinkStatus& status) {
  LinkReport report{.state = status.state,
                    .loopback_only = status.loopback_only,
                    .last_error = status.last_error ? printable(status.last_error->reason()) : "",
                    .progress = status.progress,
                    .peer_count = status.peers.size()};
  for (std::size_t index = 0; index < std::min(status.peers.size(), most_peers_shown); ++index) {
    report.peers.push_back(report_of(status.peers[index]));
  }
  return report;
}

/// For a listener, an address that reaches it from this machine.
std::string peer_address_of(std::string listener, const Address& address) {
  constexpr std::string_view suffix = "-listen";
  if (!address.scheme().ends_with(suffix)) return "";
  listener.erase(listener.find(suffix), suffix.size());
  for (const std::string_view everywhere : {"//0.0.0.0:", "//[::]:"}) {
    const std::size_t at = listener.find(everywhere);
    if (at != std::string::npos) listener.replace(at, everywhere.size(), "//localhost:");
  }
  const std::string_view frame = address.option("frame").value_or("auto");
  return printable(frame == "auto" ? listener : concat(listener, "?frame=", frame));
}

}  // namespace

Setup setup_of(const Link& link, const Address& address, std::string_view schema) {
  return {.address = printable(link.address()),
          .peer_address = peer_address_of(link.address(), address),
          .is_replay = address.scheme() == "replay",
          .envelope = address.option("envelope") != "never",
          .schema = std::string(schema)};
}

Update update_after(std::uint64_t id, const Link& link, const Capture& capture) {
  Update update{.now = milliseconds_of(std::chrono::steady_clock::now().time_since_epoch()),
                .link = report_of(link.status()),
                .stats = link.stats(),
                .capture = capture.counts()};
  const Entries entries = capture.after(id, most_entries_in_update);
  std::size_t text = 0;
  for (auto entry = entries.rbegin(); entry != entries.rend() && text < most_text_in_update; ++entry) {
    text += update.entries.emplace_back(report_of(**entry)).text.size();
  }
  std::ranges::reverse(update.entries);
  return update;
}

Result<std::string> recording_of(const Entries& entries) {
  Buffer log;
  Result<RecordingWriter> writer = RecordingWriter::create(log, {.format = RecordingFormat::log});
  if (!writer) return writer.error();
  for (const auto& entry : entries) {
    if (entry->kind != EntryKind::received) continue;
    if (const Result<void> added = writer->add(entry->time, entry->bytes); !added) return added.error();
  }
  if (const Result<void> closed = writer->close(); !closed) return closed.error();
  return std::string(log.view());
}

Result<std::string> json_lines_of(const Entries& entries) {
  std::string lines;
  for (const auto& entry : entries) {
    if (entry->kind != EntryKind::received || entry->format != Format::json) continue;
    const Result<std::string> line = compacted(without_trailing_nuls(entry->bytes), NonFinite::quoted);
    if (!line) return line.error();
    lines.append(*line).push_back('\n');
  }
  return lines;
}

}  // namespace waybill::inspect
