// What decides where the system ends a TCP segment.
#pragma once

#include <cstddef>

#include "transport/sockets.hpp"

namespace waybill::transport {

struct SegmentSizes {
  /// The most bytes in one segment.
  std::size_t segment;
  /// How many more bytes the peer has said that it can take. A write beyond that is split if the peer stays full.
  /// Only Linux tells, and elsewhere it has no limit.
  std::size_t window;
};

SegmentSizes segment_sizes(NativeSocket socket);

/// The flag of `send` that keeps a later write out of this one's last segment. Only Linux has one.
int end_of_record() noexcept;

}  // namespace waybill::transport
