// Opening a recording with overwrite=1 empties its file, so a command checks what it can beforehand.
#pragma once

#include <span>
#include <string>

#include "link_address.hpp"

namespace waybill::cli {

/// Whether opening the address creates a file, by `record:` or `record=`.
bool records(const LinkAddress& address);

/// Fails if a recording of these addresses is also read by one of them, or is among `inputs`, or is written twice.
/// An input of `-` is standard input.
Result<void> check_recordings(std::span<const LinkAddress> addresses, std::span<const std::string> inputs);

}  // namespace waybill::cli
