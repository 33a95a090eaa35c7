#pragma once

#include <memory>

#include "link/promises.hpp"

namespace waybill::test {

/// Registers `relay:PORT`, a transport of the kind that users write, over a raw TCP socket.
std::shared_ptr<void> register_relay(Blanks& blanks);

}  // namespace waybill::test
