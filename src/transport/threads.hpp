#pragma once

#include <functional>
#include <thread>

namespace waybill::transport {

/// A thread that leaves the process's signals, such as Ctrl-C, to the user's threads.
std::thread start_thread(std::function<void()> work);

}  // namespace waybill::transport
