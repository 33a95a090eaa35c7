#include "sensors.hpp"

int main() {
  waybill::save(make_sensor(), "sensor.json").value();
  return is_as_made(*waybill::load<std::unique_ptr<Sensor>>("sensor.json").value()) ? 0 : 1;
}
