#pragma once

#include <string>

#include "grammar.hpp"

namespace waybill::cli {

/// What `waybill --help` prints.
std::string overview();
std::string help_for(const Command& command);

}  // namespace waybill::cli
