#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <waybill/core/error.hpp>

namespace waybill::cli {

/// The line of `document` that `place` is on, and under it a caret at the column, both safe for a terminal and cut to
/// its width. Empty if there is no such line. The lines are labelled as though the document began at `first_line`.
std::string excerpt_of(std::string_view document, const Place& place, std::size_t first_line = 1);

}  // namespace waybill::cli
