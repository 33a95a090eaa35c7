// Rules that mark where messages end in a run of bytes. Only a program that adds a rule of its own needs this header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <waybill/core/api.hpp>
#include <waybill/core/buffer.hpp>
#include <waybill/core/result.hpp>

namespace waybill {

/// One rule. It is shared by peers and threads, so it keeps nothing that changes.
class WAYBILL_LINK_API Framing {
 public:
  /// What a search remembers while it waits for more bytes. It starts afresh with each frame.
  struct Search {
    std::size_t scanned = 0;  ///< For the rule's own use: where to resume.
    std::uint64_t state = 0;  ///< For the rule's own use.
    bool last = false;        ///< No more bytes will follow: the stream or the datagram ends here.
  };

  /// Where the first frame lies. `return Cut{};` asks for more bytes.
  struct Cut {
    std::size_t size = 0;        ///< Of the whole frame, or 0 while it is incomplete.
    std::size_t body_start = 0;  ///< Where the message starts in it.
    std::size_t body_size = 0;   ///< Give it as soon as it is known, so that too large a message is refused at once.
    bool filler = false;         ///< These `size` bytes hold no message, and are skipped.
  };

  Framing() = default;
  Framing(const Framing&) = delete;
  Framing& operator=(const Framing&) = delete;
  virtual ~Framing();

  /// As written after `frame=`.
  [[nodiscard]] virtual std::string name() const = 0;

  /// The room to leave before a message, for `seal` to fill.
  [[nodiscard]] virtual std::size_t header_size() const noexcept { return 0; }

  /// Turns the end of `out` into a frame. From `start` it holds `header_size()` unspecified bytes, then the message.
  /// An error refuses that message only.
  virtual Result<void> seal(Buffer& out, std::size_t start) const = 0;

  /// Looks for a frame at the front of `bytes`, which are never empty. After an incomplete answer it is called again
  /// with the same bytes and more. An error means that the stream cannot be framed.
  virtual Result<Cut> cut(std::string_view bytes, Search& search) const = 0;
};

/// Makes the rule for `frame=NAME` or `frame=NAME:ARGUMENT`. The argument may be empty.
using FramingFactory = std::function<Result<std::shared_ptr<const Framing>>(std::string_view argument)>;

/// Adds a rule to those that addresses can name, or replaces one added before. A built-in name is refused.
WAYBILL_LINK_API Result<void> register_framing(std::string_view name, FramingFactory factory);

}  // namespace waybill
