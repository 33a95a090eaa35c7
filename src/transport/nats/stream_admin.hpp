// Creating a JetStream stream and consumer where they do not exist. Those that do are used as they are.
#pragma once

#include <string>

#include "transport/nats/client.hpp"

namespace waybill::transport::nats {

Result<void> ensure_stream(const Client& client, const Settings& settings);
/// One with no `queue=` is the link's own, and the server removes it once it has been unused for a while.
Result<void> ensure_consumer(const Client& client, const Settings& settings, const std::string& name);
/// While the server holds a pull that nobody listens to, it puts off the next message that is given back until
/// `ack_wait`.
void forget_abandoned_pulls(const Client& client, const Settings& settings, const std::string& name);

}  // namespace waybill::transport::nats
