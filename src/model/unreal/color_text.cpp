#include "model/unreal/color_text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "text/text.hpp"

namespace waybill::model {
namespace {

constexpr std::array<std::string_view, 4> channels{"r", "g", "b", "a"};

bool has_channels(const detail::ClassInfo& info, bool (*is_kind)(detail::Form)) {
  return info.fields.size() == channels.size() && std::ranges::all_of(channels, [&](std::string_view channel) {
           const std::uint32_t field = info.keys.loose(channel);
           return field < info.fields.size() && is_kind(detail::form_of(*info.fields[field].type));
         });
}

double linear_from_srgb(double level) {
  return level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4);
}

}  // namespace

Result<Value> parse_color_text(std::string_view text, const detail::ClassInfo& info) {
  const bool linear = info.name.ends_with("LinearColor") && has_channels(info, detail::is_real);
  if (!linear && !has_channels(info, detail::is_integer)) return Value();
  if (text.starts_with('#')) text.remove_prefix(1);
  const bool sized = text.size() == 3 || text.size() == 6 || text.size() == 8;
  if (!sized || !std::ranges::all_of(text, [](char c) { return hex_value(c) >= 0; })) {
    return Error(ErrorCode::type_mismatch, "write it like #FF8000, or #FF8000C0 with its alpha");
  }
  const std::size_t width = text.size() == 3 ? 1 : 2;
  Value color;
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const std::string_view digits = i * width < text.size() ? text.substr(i * width, width) : "FF";
    const int byte = (hex_value(digits.front()) * 16) + hex_value(digits.back());
    double level = byte;
    if (linear) level = channels[i] == "a" ? level / 255 : linear_from_srgb(level / 255);
    color[channels[i]] = linear ? Value(static_cast<float>(level)) : Value(byte);
  }
  return color;
}

}  // namespace waybill::model
