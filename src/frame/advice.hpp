// Words for the commonest trouble on a link: the two ends use different rules.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <waybill/frame/framing.hpp>

namespace waybill {

/// For bytes that fit no frame of `in_use`, starting where a frame should:
/// `It starts with {"It, so it is probably JSON without a size header: try frame=json.`
/// Where no other rule is likely, it only shows how they start.
std::string advice_on_stream(const Framing& in_use, std::string_view bytes);

/// For a message that should have been JSON and was not: a sentence if the rule is the likely cause, as when CR LF
/// cuts up pretty JSON. Otherwise empty.
std::string advice_on_message(const Framing& in_use, std::string_view message);

/// ObjectDeliverer's setting for a rule, such as `Size and Body (Size Length 4, Big endian)`. Empty if it has none.
std::string plugin_packet_rule(const Framing& framing);

/// `7b 22 49 74 ...`
std::string hex_preview(std::string_view bytes, std::size_t most = 16);

}  // namespace waybill
