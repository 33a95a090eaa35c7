// The newest of what happened on a link, within a fixed amount of memory.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <waybill/core/result.hpp>
#include <waybill/link/peer.hpp>
#include <waybill/transport/address.hpp>

namespace waybill::inspect {

enum class EntryKind : std::uint8_t { received, sent, error, connected, disconnected };
enum class Format : std::uint8_t { json, text, bytes };

struct Entry {
  std::uint64_t id = 0;  ///< From 1, with no gaps.
  std::chrono::system_clock::time_point time{};
  EntryKind kind = EntryKind::received;
  Format format = Format::text;
  std::string peer{};
  std::string name{};     ///< A message's class, where that is known.
  std::string bytes{};    ///< A message as it came, or an error's reason.
  std::string problem{};  ///< Why a message that looks like JSON is not.
};

using Entries = std::vector<std::shared_ptr<const Entry>>;

struct CaptureCounts {
  std::uint64_t messages = 0;   ///< Received messages that are held.
  std::uint64_t not_json = 0;   ///< How many of those are text or bytes.
  std::uint64_t forgotten = 0;  ///< Received messages that made room for newer ones.
  std::uint64_t errors = 0;     ///< Errors and malformed messages, since the start.
};

/// Safe from any thread.
class Capture {
 public:
  static constexpr std::size_t most_entries = 100'000;
  /// The newest entry is held whatever its size.
  static constexpr std::size_t most_bytes = std::size_t{64} << 20;

  /// The address's `type=` names messages with no envelope, and its `frame=` helps to explain malformed ones.
  explicit Capture(const Address& address);

  void add_received(const Delivery& delivery);
  void add_sent(std::string_view peer, std::string_view bytes);
  void add_event(EntryKind kind, std::string_view peer, std::string_view reason = {});

  /// The newest `most` of the entries whose id is above `id`, oldest first.
  [[nodiscard]] Entries after(std::uint64_t id, std::size_t most = most_entries) const;
  [[nodiscard]] CaptureCounts counts() const;

 private:
  void add_message(Entry entry);
  void classify(Entry& message) const;
  void add(Entry entry);
  void forget_oldest();

  const std::string default_class_;
  const std::string frame_;  // Empty where the address names none.

  mutable std::mutex mutex_;
  std::deque<std::shared_ptr<const Entry>> entries_;
  std::uint64_t last_id_ = 0;
  std::size_t bytes_ = 0;
  CaptureCounts counts_;
};

}  // namespace waybill::inspect
