#pragma once

#include <string>
#include <vector>

#include <waybill/core/result.hpp>

#include "grammar.hpp"

namespace waybill::cli {

/// `words` are what follows the command's name.
Result<Arguments> parse_arguments(const Command& command, std::vector<std::string> words);

}  // namespace waybill::cli
