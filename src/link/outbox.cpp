#include "link/outbox.hpp"

#include <algorithm>
#include <cstring>

namespace waybill::links {
namespace {

using transport::Packet;

constexpr std::size_t most_for_a_peer = 4096;
constexpr std::size_t most_in_the_pool = std::size_t{4} << 20;
constexpr std::size_t pool_size = 8;
constexpr std::size_t most_packets = 8192;

std::size_t start_of(const Chunk& chunk, std::size_t packet) { return packet == 0 ? 0 : chunk.packets[packet - 1].end; }

bool is_spent(const Chunk& chunk) { return chunk.first == chunk.packets.size(); }

bool is_full(const Chunk& chunk) {
  return chunk.bytes.size() >= Outbox::chunk_size || chunk.packets.size() >= most_packets;
}

}  // namespace

bool Outbox::holds_any_until(std::uint64_t serial) const noexcept {
  const auto holds = [serial](const std::list<Chunk>& chunks) {
    return !chunks.empty() && chunks.front().serial <= serial;
  };
  return holds(offered_) || holds(waiting_);
}

void Outbox::start_chunk() {
  std::list<Chunk>& spare = pool_->spare.empty() ? spare_ : pool_->spare;
  if (spare.empty()) spare.emplace_back();
  waiting_.splice(waiting_.end(), spare, spare.begin());
  waiting_.back().serial = ++pool_->serial;
}

void Outbox::recycle(std::list<Chunk>& from, std::list<Chunk>::iterator chunk) {
  const std::size_t memory = chunk->bytes.capacity() + (chunk->packets.capacity() * sizeof(Packet));
  chunk->bytes.clear();
  chunk->packets.clear();
  chunk->first = 0;
  chunk->start = 0;
  if (memory <= most_for_a_peer && spare_.empty()) {
    spare_.splice(spare_.begin(), from, chunk);
  } else if (memory <= most_in_the_pool && pool_->spare.size() < pool_size) {
    pool_->spare.splice(pool_->spare.begin(), from, chunk);
  } else {
    from.erase(chunk);
  }
}

Result<std::size_t> Outbox::push(const Outgoing& message, const Framing& framing) {
  if (waiting_.empty() || is_full(waiting_.back())) start_chunk();
  Chunk& chunk = waiting_.back();
  const std::size_t start = begin_frame(framing, chunk.bytes);
  chunk.bytes.append(message.body);
  if (message.nul) chunk.bytes.append({"\0", 1});
  if (const Result<void> sealed = end_frame(framing, chunk.bytes, start); !sealed) {
    if (is_spent(chunk)) recycle(waiting_, std::prev(waiting_.end()));
    return sealed.error();
  }
  chunk.packets.push_back({chunk.bytes.size(), message.text});
  const std::size_t size = chunk.bytes.size() - start;
  held_.messages += 1;
  held_.bytes += size;
  return size;
}

void Outbox::pop_newest() {
  Chunk& chunk = waiting_.back();
  const std::size_t start = start_of(chunk, chunk.packets.size() - 1);
  held_.messages -= 1;
  held_.bytes -= chunk.bytes.size() - start;
  chunk.bytes.resize(start);
  chunk.packets.pop_back();
  if (is_spent(chunk)) recycle(waiting_, std::prev(waiting_.end()));
}

Amount Outbox::advance(Chunk& chunk, std::size_t packets, std::size_t start) {
  const Amount gone{packets - chunk.first, start - chunk.start};
  chunk.first = packets;
  chunk.start = start;
  held_.messages -= gone.messages;
  held_.bytes -= gone.bytes;
  return gone;
}

void Outbox::drop_oldest() {
  Chunk& chunk = waiting_.front();
  advance(chunk, chunk.first + 1, chunk.packets[chunk.first].end);
  if (is_spent(chunk)) recycle(waiting_, waiting_.begin());
}

std::size_t Outbox::trim(std::size_t limit) {
  const auto has_several = [this] {
    return waiting_.size() > 1 || (!waiting_.empty() && waiting_.front().packets.size() - waiting_.front().first > 1);
  };
  std::size_t dropped = 0;
  for (; !has_room(0, limit) && has_several(); ++dropped) drop_oldest();
  return dropped;
}

transport::Batch Outbox::offer() {
  if (offered_.empty()) offered_.splice(offered_.end(), waiting_, waiting_.begin());
  const Chunk& chunk = offered_.front();
  return {chunk.bytes.data(), chunk.start, std::span(chunk.packets).subspan(chunk.first)};
}

Amount Outbox::consume(std::size_t amount, transport::Shape shape) {
  Chunk& chunk = offered_.front();
  Amount gone;
  if (shape == transport::Shape::packets) {
    const std::size_t packets = std::min(chunk.first + amount, chunk.packets.size());
    gone = advance(chunk, packets, start_of(chunk, packets));
  } else {
    const std::size_t start = std::min(chunk.start + amount, chunk.bytes.size());
    const auto unfinished = std::partition_point(chunk.packets.begin(), chunk.packets.end(),
                                                 [start](const Packet& packet) { return packet.end <= start; });
    gone = advance(chunk, static_cast<std::size_t>(unfinished - chunk.packets.begin()), start);
  }
  if (is_spent(chunk)) recycle(offered_, offered_.begin());
  return gone;
}

std::size_t Outbox::take_back_offer() {
  if (offered_.empty()) return 0;
  waiting_.splice(waiting_.begin(), offered_);
  const Chunk& chunk = waiting_.front();
  if (chunk.start == start_of(chunk, chunk.first)) return 0;
  drop_oldest();
  return 1;
}

std::size_t Outbox::abandon_offer() {
  if (offered_.empty()) return 0;
  abandoned_.splice(abandoned_.begin(), offered_);
  Chunk& chunk = abandoned_.front();
  return advance(chunk, chunk.packets.size(), chunk.bytes.size()).messages;
}

void Outbox::hand_over(Outbox& other) {
  other.waiting_.splice(other.waiting_.begin(), waiting_);
  other.held_.messages += held_.messages;
  other.held_.bytes += held_.bytes;
  held_ = {};
}

std::size_t Outbox::clear() {
  while (!waiting_.empty()) recycle(waiting_, waiting_.begin());
  return std::exchange(held_, {}).messages;
}

}  // namespace waybill::links
