// The newest of what happened on a link, within a fixed amount of memory.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "inspect/entry.hpp"

namespace waybill::inspect {

struct CaptureCounts {
  std::uint64_t messages = 0;   ///< Received messages that are held.
  std::uint64_t not_json = 0;   ///< How many of those are text or bytes.
  std::uint64_t forgotten = 0;  ///< Received messages that made room for newer ones.
  std::uint64_t errors = 0;     ///< Errors and malformed messages, since the start.
};

/// Room is made in whichever stream holds the most, so a flood or a camera never pushes out a rare class.
/// Safe from any thread.
class Capture {
 public:
  static constexpr std::size_t most_entries = 100'000;
  /// The newest entry is held whatever its size.
  static constexpr std::size_t most_bytes = std::size_t{64} << 20;
  /// Any others share one more stream.
  static constexpr std::size_t most_streams = 255;

  struct Excerpt {
    std::uint64_t first_id = 1;  ///< Entries before it were replaced, and are of another part of a recording.
    Entries entries{};           ///< Oldest first.
  };

  void add(Entry entry);
  /// Drops every entry, and holds these instead.
  void replace(std::vector<Entry> entries);
  /// Keeps what is held now as well, for a page that is paused, until the next call.
  void set_paused(bool is_paused);

  [[nodiscard]] Excerpt after(std::uint64_t id) const;
  /// Of what `set_paused` keeps.
  [[nodiscard]] Excerpt paused_after(std::uint64_t id) const;
  /// Null if it is no longer held.
  [[nodiscard]] SharedEntry find(std::uint64_t id) const;
  /// The newest of a stream, once its id is above `id`. Null if `patience` runs out first.
  [[nodiscard]] SharedEntry await_newest(std::uint64_t stream, std::uint64_t id,
                                         std::chrono::milliseconds patience) const;
  [[nodiscard]] CaptureCounts counts() const;

 private:
  struct Stream {
    std::deque<SharedEntry> entries{};
    std::size_t bytes = 0;
    std::uint64_t last_ordinal = 0;
  };

  void append(Entry entry);
  std::size_t stream_of(const Entry& entry);
  void make_room();

  mutable std::mutex mutex_;
  mutable std::condition_variable added_;
  std::map<std::tuple<EntryKind, Format, std::uint64_t, std::string>, std::size_t> stream_numbers_;
  std::deque<Stream> streams_ = std::deque<Stream>(1);
  Entries paused_;
  std::uint64_t first_id_ = 1;
  std::uint64_t last_id_ = 0;
  std::size_t entries_ = 0;
  std::size_t bytes_ = 0;
  CaptureCounts counts_;
};

}  // namespace waybill::inspect
