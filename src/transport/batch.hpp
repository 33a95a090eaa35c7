#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace waybill::transport {

/// Anything but `message` comes only to a transport that has asked for `Replies::subject`.
enum class Purpose : std::uint8_t {
  message,
  request,  ///< Its route is a short word that tells it from the link's other requests.
  answer,   ///< Its route is the `Arrival::reply_to` of its request.
};

/// One framed message in a `Batch`.
struct Packet {
  std::size_t end;  ///< Its end, from the start of the batch's memory.
  bool text;        ///< It was sent as text or JSON, not as bytes. Its frame may still be binary.
  Purpose purpose = Purpose::message;
  std::uint32_t route_size = 0;  ///< Its route lies before its frame.
};

/// A view of one or more framed messages that lie back to back. A stream uses `bytes`; others go packet by packet:
/// `for (; !batch.empty(); batch.pop()) send(batch.front());`
class Batch {
 public:
  Batch(const char* memory, std::size_t start, std::span<const Packet> packets) noexcept
      : memory_(memory), start_(start), packets_(packets) {}

  /// An empty message without a frame has no bytes, so a batch with no bytes need not be empty.
  [[nodiscard]] bool empty() const noexcept { return packets_.empty(); }
  [[nodiscard]] std::size_t count() const noexcept { return packets_.size(); }
  [[nodiscard]] std::string_view bytes() const noexcept {
    return {memory_ + start_, empty() ? 0 : packets_.back().end - start_};
  }

  [[nodiscard]] std::string_view front() const noexcept {
    return {memory_ + start_ + packets_.front().route_size, memory_ + packets_.front().end};
  }
  [[nodiscard]] Purpose front_purpose() const noexcept { return packets_.front().purpose; }
  [[nodiscard]] std::string_view front_route() const noexcept {
    return {memory_ + start_, packets_.front().route_size};
  }
  [[nodiscard]] bool front_is_text() const noexcept { return packets_.front().text; }
  void pop() noexcept {
    start_ = packets_.front().end;
    packets_ = packets_.subspan(1);
  }

 private:
  const char* memory_;
  std::size_t start_;
  std::span<const Packet> packets_;
};

}  // namespace waybill::transport
