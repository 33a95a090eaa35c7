#pragma once

#include <memory>
#include <string>

#include <waybill/json.hpp>

struct Sensor {
  virtual ~Sensor() = default;
  std::string name;
  WAYBILL_CLASS(Sensor, (), name);
};

struct Lidar : Sensor {
  float range = 0;
  WAYBILL_CLASS(Lidar, (Sensor), range);
};

inline std::unique_ptr<Sensor> make_sensor() {
  auto lidar = std::make_unique<Lidar>();
  lidar->name = "roof";
  lidar->range = 30;
  return lidar;
}

inline bool is_as_made(const Sensor& sensor) {
  const auto* lidar = dynamic_cast<const Lidar*>(&sensor);
  return lidar != nullptr && lidar->name == "roof" && lidar->range == 30;
}
