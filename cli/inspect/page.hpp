#pragma once

#include <string_view>

namespace waybill::inspect {

/// The HTML that is built from web/. Empty in a build without Node.
std::string_view page() noexcept;

}  // namespace waybill::inspect
