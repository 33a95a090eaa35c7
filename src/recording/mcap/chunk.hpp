#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "recording/mcap/definitions.hpp"

namespace waybill::recording::mcap {

/// One chunk, unpacked, which gives its messages in the order of their times.
class Chunk {
 public:
  /// `offset` is that of its record in the file. An error costs the whole chunk.
  static Result<Chunk> unpack(std::uint64_t offset, std::string_view fields, Definitions& definitions,
                              std::uint64_t max_file);

  [[nodiscard]] bool empty() const noexcept { return next_ == messages_.size(); }
  [[nodiscard]] std::size_t size() const noexcept { return records_.size(); }
  [[nodiscard]] std::uint64_t offset() const noexcept { return offset_; }
  [[nodiscard]] RecordedTime next_time() const noexcept { return messages_[next_].time; }
  /// An error costs this message. The bytes last as long as the chunk.
  Result<void> take(Definitions& definitions, RecordedMessage& message);

 private:
  struct Entry {
    RecordedTime time;
    std::string_view fields;
  };

  Result<void> fill(std::string_view fields, std::uint64_t max_file);
  Result<void> list_messages(Definitions& definitions);

  std::uint64_t offset_ = 0;
  Buffer records_;
  std::vector<Entry> messages_;
  std::size_t next_ = 0;
};

/// The error of a chunk that is passed over.
Error skipped_chunk(std::uint64_t offset, const Error& why);

}  // namespace waybill::recording::mcap
