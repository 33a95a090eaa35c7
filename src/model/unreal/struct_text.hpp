// The text that Unreal exports a value as, such as `(X=1.0,Name="a",Items=((A=1),(A=2)))`.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <waybill/core/result.hpp>
#include <waybill/reflect/type.hpp>
#include <waybill/value/value.hpp>

namespace waybill::model {

/// The object that `text` stands for, as the class `type`. Null if the text is no form of a struct at all.
/// It also takes what `ToString` prints, such as `X=1 Y=2`, and a colour in hexadecimal. `text` is valid UTF-8.
Result<Value> parse_struct_text(std::string_view text, const Type& type, std::size_t max_depth);

/// Takes a string in double quotes from the front of `text`, and undoes its escapes. Nothing if it is not closed.
std::optional<std::string> take_quoted(std::string_view& text);
/// The inverse.
std::string quoted_for_unreal(std::string_view text);

}  // namespace waybill::model
