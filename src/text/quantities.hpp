// Sizes, times and switches as people type them, in an address or on the command line. Letter case never matters, and
// a space may stand before a unit. Each gives nothing for text that is not of its kind.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace waybill {

/// `1`, `true`, `yes` or `on`, or their opposites.
std::optional<bool> parse_flag(std::string_view text);

/// Digits alone.
std::optional<std::uint64_t> parse_count(std::string_view text);

/// Finite and not negative, such as `2`, `0.5` or `1e3`, with `unit` after it or not.
std::optional<double> parse_number(std::string_view text, std::string_view unit = {});

/// Bytes, or a number with `B`, `KiB`, `MiB` or `GiB`. A huge one is lowered so far that a few can be added.
std::optional<std::size_t> parse_size(std::string_view text);
inline constexpr std::string_view size_examples = "a size such as 4096, 64KiB, 16MiB or 1GiB";

/// Seconds, or a number with `s`, `ms` or `us`. More than a century is a century, so that a deadline cannot overflow.
std::optional<std::chrono::nanoseconds> parse_duration(std::string_view text);
inline constexpr std::string_view duration_examples = "a time such as 5, 0.5s, 250ms or 50us";

}  // namespace waybill
