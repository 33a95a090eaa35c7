#pragma once

#include <string>
#include <string_view>

#include "reflect/info.hpp"

namespace waybill::codec {

/// The JSON object that `#RRGGBBAA`, `#RRGGBB` or `#RGB` stands for, with or without its `#`. Empty unless the class is
/// a colour: its fields are the integers r, g, b and a, or it is called LinearColor and they are floating-point. Like
/// Unreal, this goes by the class's name and not its identity, so it serves run-time classes too.
Result<std::string> color_text_as_json(std::string_view text, const detail::ClassInfo& info);

}  // namespace waybill::codec
