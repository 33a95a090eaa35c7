#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "recording/channels.hpp"
#include "recording/mcap/records.hpp"

namespace waybill::recording::mcap {

/// The schemas and channels of a file that is being read, which give its messages their meaning.
class Definitions {
 public:
  explicit Definitions(const RecordingOptions& options) noexcept : options_(&options) {}

  /// Takes the fields of a schema or a channel, and ignores other records. An error's reason is about "it".
  Result<void> add(Opcode opcode, std::string_view fields);
  /// The message's bytes last as long as `fields`, and until the next call.
  Result<void> read_message(std::string_view fields, RecordedMessage& message);

  /// Null if it is not defined.
  [[nodiscard]] SharedChannel find(std::uint16_t id) const;
  template <class Visit>
  void for_each_channel(Visit visit) const {
    for (const auto& [id, entry] : channels_) visit(entry.channel);
  }

 private:
  struct Entry {
    SharedChannel channel;
    bool ends_in_nul;
  };

  Result<void> add_schema(std::uint16_t id, Fields fields);
  Result<void> add_channel(std::uint16_t id, Fields fields);

  const RecordingOptions* options_;
  std::map<std::uint16_t, std::shared_ptr<const RecordedSchema>> schemas_;
  std::map<std::uint16_t, Entry> channels_;
  std::uint64_t size_ = 0;
  std::string with_nul_;
};

}  // namespace waybill::recording::mcap
