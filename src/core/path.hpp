// The paths that errors carry, such as `Robots[2].Gear` and `Ports["a.b"]`.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <waybill/core/error.hpp>

namespace waybill {

/// The key itself, or `["key"]` where it would not read as one step.
std::string key_step(std::string_view key);
std::string index_step(std::size_t index);
/// Adds a step, or a whole path, to the end of `path`.
void extend_path(std::string& path, std::string_view inner);
/// The same error, with `outer` before its path.
Error within_path(std::string outer, const Error& error);

}  // namespace waybill
