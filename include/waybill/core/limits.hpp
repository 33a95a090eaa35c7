#pragma once

#include <cstddef>
#include <cstdint>

/// The default of each limit. An option of the same name raises it.
namespace waybill::limits {

inline constexpr std::size_t max_depth = 512;
inline constexpr std::uint64_t max_file = std::uint64_t{2} << 30;
inline constexpr std::size_t max_message = std::size_t{64} << 20;
inline constexpr std::size_t max_queue = std::size_t{64} << 20;
/// What is built from one message may take this many times its size, and at least the second (option: max_objects).
inline constexpr std::size_t objects_per_byte = 32;
inline constexpr std::size_t least_max_objects = std::size_t{128} << 20;
inline constexpr std::size_t max_peers = 10'000;

}  // namespace waybill::limits
