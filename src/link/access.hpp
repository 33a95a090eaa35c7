// What the command line needs from a link beyond its public surface. The link must have been opened.
#pragma once

#include <cstdint>
#include <string_view>

#include <waybill/link/link.hpp>

namespace waybill::detail {

struct LinkAccess {
  /// The part of `stats().dropped` that was on its way out.
  static std::uint64_t unsent(const Link& link);
  /// Whether messages that left may be missing: a client's connection failed after them, or every peer went and
  /// later messages went to another.
  static bool has_gap(const Link& link);
  /// Acknowledges neither the message being handled nor any later one, so a stream takes them back at `close`.
  static void stop_acknowledging(Link& link);
  /// Sends UTF-8 as text, but adds no NUL.
  static Result<void> send_bare_text(Link& link, std::string_view text);
};

}  // namespace waybill::detail
