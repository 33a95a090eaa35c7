// Finding rules by name, and framing messages with them.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include <waybill/frame/framing.hpp>

#include "text/bytes.hpp"

namespace waybill {

using SharedFraming = std::shared_ptr<const Framing>;

/// The rule that `frame=TEXT` names. Until it has recognised another, `auto` sends as `size4`.
Result<SharedFraming> parse_framing(std::string_view text);

/// Leaves room for a header at the end of `out`. Append the message, then pass the answer to `end_frame`.
inline std::size_t begin_frame(const Framing& framing, Buffer& out) {
  const std::size_t start = out.size();
  out.resize(start + framing.header_size());
  return start;
}

/// On a refusal, `out` is as it was before `begin_frame`.
inline Result<void> end_frame(const Framing& framing, Buffer& out, std::size_t start) {
  Result<void> sealed = framing.seal(out, start);
  if (!sealed) out.resize(start);
  return sealed;
}

inline Result<void> append_frame(const Framing& framing, Buffer& out, std::string_view message) {
  const std::size_t start = begin_frame(framing, out);
  out.append(message);
  return end_frame(framing, out, start);
}

}  // namespace waybill
