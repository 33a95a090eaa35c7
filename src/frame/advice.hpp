// The public advice, for callers that hold the rule itself.
#pragma once

#include <string>
#include <string_view>

#include <waybill/frame/advice.hpp>
#include <waybill/frame/framing.hpp>

#include "text/bytes.hpp"

namespace waybill {

std::string advice_on_stream(const Framing& in_use, std::string_view bytes);
std::string advice_on_message(const Framing& in_use, std::string_view message);

}  // namespace waybill
