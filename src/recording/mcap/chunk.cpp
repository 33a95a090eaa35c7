#include "recording/mcap/chunk.hpp"

#include <algorithm>

#include "core/compression.hpp"
#include "text/text.hpp"

namespace waybill::recording::mcap {

Error skipped_chunk(std::uint64_t offset, const Error& why) {
  const bool is_damage = why.code() != ErrorCode::limit && why.code() != ErrorCode::unsupported;
  return {is_damage ? ErrorCode::io : why.code(), concat("the chunk at byte ", offset, " is skipped: ", why.reason())};
}

Result<Chunk> Chunk::unpack(std::uint64_t offset, std::string_view fields, Definitions& definitions,
                            std::uint64_t max_file) {
  Chunk chunk;
  chunk.offset_ = offset;
  Result<void> read = chunk.fill(fields, max_file);
  if (read) read = chunk.list_messages(definitions);
  if (!read) return skipped_chunk(offset, read.error());
  return chunk;
}

Result<void> Chunk::fill(std::string_view fields, std::uint64_t max_file) {
  Fields rest(fields);
  rest.bytes(2 * sizeof(std::uint64_t));  // Its first and last times.
  const auto size = rest.number<std::uint64_t>();
  const auto checksum = rest.number<std::uint32_t>();
  const std::string_view compression = rest.sized();
  const std::string_view packed = rest.bytes(rest.number<std::uint64_t>());
  if (!rest.ok()) return Error(ErrorCode::io, "it is malformed");
  if (size > max_file) {
    return Error(ErrorCode::limit,
                 concat("it unpacks to ", size, " bytes (limit: max_file, ", size_text(max_file), ")"));
  }
  if (compression.empty()) {
    records_.append(packed);
  } else if (compression != "zstd" && compression != "lz4") {
    return Error(ErrorCode::unsupported, concat("its compression, ", in_quotes(compression), ", is not zstd or lz4"));
  } else if (Result<void> unpacked =
                 decompress(compression == "zstd" ? Compression::zstd : Compression::lz4, packed, records_, size);
             !unpacked) {
    return unpacked.error().code() == ErrorCode::limit ? Error(ErrorCode::io, "it is longer than it says") : unpacked;
  }
  if (records_.size() != size) return Error(ErrorCode::io, "it is not as long as it says");
  if (checksum != 0 && checksum != crc32_of(records_.view())) return Error(ErrorCode::io, "its checksum is wrong");
  return {};
}

Result<void> Chunk::list_messages(Definitions& definitions) {
  for (Fields records(records_.view()); !records.rest().empty();) {
    const Head head = records.head();
    const std::string_view fields = records.bytes(head.length);
    if (!records.ok() || head.opcode == Opcode::none) return Error(ErrorCode::io, "it has a malformed record");
    if (Result<void> added = definitions.add(head.opcode, fields); !added) return added;
    if (head.opcode != Opcode::message) continue;
    if (fields.size() < message_fields_size) return Error(ErrorCode::io, "it has a malformed message");
    constexpr std::size_t channel_and_sequence = 6;
    messages_.push_back({Fields(fields.substr(channel_and_sequence)).time(), fields});
  }
  if (!std::ranges::is_sorted(messages_, {}, &Entry::time)) std::ranges::stable_sort(messages_, {}, &Entry::time);
  return {};
}

Result<void> Chunk::take(Definitions& definitions, RecordedMessage& message) {
  const Result<void> read = definitions.read_message(messages_[next_++].fields, message);
  if (read) return {};
  return Error(read.error().code(), concat("in the chunk at byte ", offset_, ", ", read.error().reason()));
}

}  // namespace waybill::recording::mcap
