#include <waybill/waybill.hpp>

#include "sensors.hpp"

int main() {
  waybill::Link server = waybill::open("tcp-listen://127.0.0.1:0").value();
  waybill::Link client = waybill::open("tcp://127.0.0.1:" + std::to_string(server.port())).value();
  client.send(make_sensor()).value();
  return is_as_made(*server.receive<std::unique_ptr<Sensor>>(std::chrono::seconds(60)).value()) ? 0 : 1;
}
