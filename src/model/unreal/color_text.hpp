#pragma once

#include <string_view>

#include "reflect/info.hpp"

namespace waybill::model {

/// The object that `#RRGGBBAA`, `#RRGGBB` or `#RGB` stands for, with or without its `#`. Null unless the class is
/// a colour: its fields are the integers r, g, b and a, or it is called LinearColor and they are floating-point. Like
/// Unreal, this goes by the class's name and not its identity, so it serves run-time classes too.
Result<Value> parse_color_text(std::string_view text, const detail::ClassInfo& info);

}  // namespace waybill::model
