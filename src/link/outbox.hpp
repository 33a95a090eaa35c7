// One peer's queue of framed messages, in chunks that are written whole. The chunk on offer to the transport is never
// touched, so it can be written without a lock while more messages are added. It has no lock of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <string_view>
#include <vector>

#include <waybill/core/buffer.hpp>

#include "frame/rules.hpp"
#include "transport/transport.hpp"

namespace waybill::links {

struct Outgoing {
  std::string_view body;
  bool text = false;
  bool nul = false;  ///< A NUL follows the body.
};

struct Amount {
  std::size_t messages = 0;
  std::size_t bytes = 0;
};

struct Chunk {
  Buffer bytes;
  std::vector<transport::Packet> packets;
  std::size_t first = 0;     ///< The packets before it have gone.
  std::size_t start = 0;     ///< The bytes before it have gone.
  std::uint64_t serial = 0;  ///< Later chunks of a link have higher ones.
};

/// What the outboxes of a link share. Large chunks come back here, so that an idle peer keeps little.
struct ChunkPool {
  std::list<Chunk> spare;
  std::uint64_t serial = 0;
};

class Outbox {
 public:
  /// Enough to make the cost of a system call small, and little enough to stay in the processor's cache.
  static constexpr std::size_t chunk_size = std::size_t{128} << 10;

  explicit Outbox(ChunkPool& pool) noexcept : pool_(&pool) {}

  [[nodiscard]] bool empty() const noexcept { return held_.messages == 0; }
  [[nodiscard]] Amount held() const noexcept { return held_; }
  /// An empty queue takes a message of any size.
  [[nodiscard]] bool has_room(std::size_t bytes, std::size_t limit) const noexcept {
    return empty() || (held_.bytes + bytes <= limit && held_.messages < 1024 + (limit / sizeof(transport::Packet)));
  }
  [[nodiscard]] bool has_whole_chunk() const noexcept {
    return !waiting_.empty() && waiting_.front().bytes.size() >= chunk_size;
  }
  /// Whether anything is left of the chunks up to this serial number.
  [[nodiscard]] bool holds_any_until(std::uint64_t serial) const noexcept;

  /// Gives the size of the frame. On a refusal nothing is added.
  Result<std::size_t> push(const Outgoing& message, const Framing& framing);
  /// Undoes the last `push`.
  void pop_newest();
  /// Drops the oldest messages until the rest fit, sparing the offer and the newest. Gives their number.
  std::size_t trim(std::size_t limit);

  /// The oldest messages. The queue must not be empty.
  transport::Batch offer();
  [[nodiscard]] bool offering() const noexcept { return !offered_.empty(); }
  /// So many bytes, or packets, of the offer have left.
  Amount consume(std::size_t amount, transport::Shape shape);
  /// Makes the untouched messages of the offer wait again. Gives 1 if a message was cut, and so is lost.
  std::size_t take_back_offer();
  /// Counts the offer out, but keeps its memory, which a write may still be using. Gives the number of its messages.
  std::size_t abandon_offer();

  /// Moves all to the front of another queue. Nothing may be on offer here.
  void hand_over(Outbox& other);
  /// Gives the number of messages dropped. Nothing may be on offer.
  std::size_t clear();

 private:
  void start_chunk();
  void drop_oldest();
  Amount advance(Chunk& chunk, std::size_t packets, std::size_t start);
  void recycle(std::list<Chunk>& from, std::list<Chunk>::iterator chunk);

  ChunkPool* pool_;
  std::list<Chunk> waiting_;
  std::list<Chunk> offered_;  ///< One at most.
  std::list<Chunk> spare_;    ///< One small one at most.
  std::list<Chunk> abandoned_;
  Amount held_;
};

}  // namespace waybill::links
