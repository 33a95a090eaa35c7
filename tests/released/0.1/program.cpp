// Does the main jobs as release 0.1 let a program do them, and opens what that release stored.
// Usage: PROGRAM FOLDER [--store]
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <waybill/unreal.hpp>
#include <waybill/waybill.hpp>

#include "expect.hpp"

using namespace std::chrono_literals;

struct Celsius {
  double degrees = 0;
};

template <>
struct waybill::Converter<Celsius> {
  using As = double;
  static As to(const Celsius& value) { return value.degrees; }
  static Result<Celsius> from(As value) { return Celsius{value}; }
};

struct Size {
  Size() = default;
  int width = 0;
};
WAYBILL_EXTERN_CLASS(Size, (), width);

enum class Status { ok = 200, missing = 404 };
WAYBILL_ENUM(Status, ok, missing);

struct Robot;

class Sensor {
 public:
  virtual ~Sensor() = default;
  std::string name;
  std::weak_ptr<Robot> owner;
  WAYBILL_CLASS(Sensor, (), name, owner);
};

class Lidar : public Sensor {
  float range_ = 30;
  static std::string waybill_key(std::string_view member) { return member == "range_" ? "Range" : ""; }
  WAYBILL_CLASS(Lidar, (Sensor), range_);
};

struct Halt {};

struct Lamp {
  int lumens = 0;
  waybill::UnknownKeys rest;

  static void waybill_options(waybill::ClassOptions<Lamp>& options) {
    options.version(2);
    options.member(&Lamp::lumens).key("Lumens").alias("lm").required();
    options.upgrade(1, [](waybill::Value& body) -> waybill::Result<void> {
      body["Lumens"] = body.get<int>("watts").value_or(0) * 15;
      body.erase("watts");
      return {};
    });
  }
};

struct Robot {
  std::int64_t serial = 0;
  Status status = Status::ok;
  std::vector<std::shared_ptr<Sensor>> sensors;
  std::map<int, double> limits;
  std::variant<Halt, Lamp> order;
  std::optional<Celsius> heat;
  std::vector<std::byte> key;
  std::chrono::sys_seconds built;
  Size size;
  waybill::unreal::Vector place;
  waybill::Value notes;
};

namespace {

std::shared_ptr<Robot> make_robot() {
  auto robot = std::make_shared<Robot>();
  const std::shared_ptr<Sensor> lidar = waybill::create<Sensor>("Lidar").value();
  lidar->name = "Ω \"roof\"";
  lidar->owner = robot;
  waybill::set_field(*lidar, "range_", 0.3F).value();
  robot->serial = 9007199254740993;
  robot->status = Status::missing;
  robot->sensors = {lidar, nullptr, lidar};
  robot->limits = {{-2, std::numeric_limits<double>::infinity()}};
  robot->order = waybill::from_json<Lamp>(R"({"watts":60,"colour":"red"})").value();
  robot->heat = Celsius{21.5};
  robot->key = {std::byte{1}, std::byte{255}};
  robot->built = std::chrono::sys_seconds(1'900'000'000s);
  robot->size.width = 4;
  robot->place = {1, 2, 3};
  robot->notes["list"] = waybill::Value::array({1, "two", nullptr});
  return robot;
}

void store(const std::filesystem::path& folder) {
  waybill::save(make_robot(), folder / "robot.json").value();
  waybill::save(waybill::schema_of<Size>(), folder / "size.schema.json").value();
  waybill::save(waybill::schema_of<std::shared_ptr<Robot>>(), folder / "robot.schema.json").value();
  waybill::Link link = waybill::open("record:" + (folder / "run.log").string() + "?overwrite=1").value();
  link.send(make_robot()).value();
  link.send_text("done").value();
  link.close().value();
}

void check_robot(const std::shared_ptr<Robot>& robot) {
  EXPECT(waybill::to_value(robot).value() == waybill::to_value(make_robot()).value());
  EXPECT(robot->sensors[0] == robot->sensors[2] && robot->sensors[0]->owner.lock() == robot);
  EXPECT(waybill::get_field<float>(*robot, "sensors[0].range_").value() == 0.3F);
  EXPECT(waybill::type_of(*robot->sensors[0]).fields().size() == 3);
  EXPECT(std::get<Lamp>(robot->order).lumens == 900);
}

void open_stored(const std::filesystem::path& folder) {
  check_robot(waybill::load<std::shared_ptr<Robot>>(folder / "robot.json", {.strict = true}).value());

  waybill::Registry registry;
  waybill::load_classes(folder / "size.schema.json", {.registry = &registry, .strict = true}).value();
  const auto size =
      waybill::from_json<waybill::Object>(R"({"Type":"Size","Body":{"Width":4}})", {.registry = &registry});
  EXPECT(waybill::get_field<int>(size.value(), "width").value() == 4);

  std::vector<std::string> replayed;
  waybill::Link link = waybill::open("replay:" + (folder / "run.log").string() + "?speed=0").value();
  link.on<Robot>([&](const std::shared_ptr<Robot>& robot) {
    check_robot(robot);
    replayed.emplace_back("robot");
  });
  link.on_text([&](std::string_view text) { replayed.emplace_back(text); });
  link.run();
  EXPECT(replayed == std::vector<std::string>{"robot", "done"});
}

void convert() {
  waybill::Buffer buffer;
  Size size;
  EXPECT(waybill::update_from_json(size, "{\"WIDTH\": \"2\",} // lenient").has_value());
  EXPECT(waybill::to_json(size, buffer, {.envelope = waybill::Envelope::always, .naming = waybill::Naming::pascal})
             .value() == R"({"Type":"Size","Body":{"Width":2}})");
  EXPECT(waybill::to_json(size, {.pretty = true, .dialect = waybill::Dialect::unreal}).value() ==
         "{\n\t\"width\": 2\n}");
  EXPECT(waybill::from_value<Size>(waybill::to_value(size).value())->width == 2);
  const waybill::Error error = waybill::from_json<Size>("{\n\"width\":7.5}").error();
  EXPECT(error.path() == "width" && error.line() == 2 && error.column() == 9);
}

void deliver() {
  waybill::Link server = waybill::open("tcp-listen://127.0.0.1:0?frame=lf").value();
  server.on<Sensor>([&](const Sensor& sensor, const waybill::Delivery& delivery) {
    if (dynamic_cast<const Lidar*>(&sensor) != nullptr) server.send_to(delivery.peer(), Halt{}).value();
  });
  server.start();
  waybill::Link client = waybill::open("tcp://127.0.0.1:" + std::to_string(server.port()) + "?frame=lf").value();
  EXPECT(client.send(Lidar()) && client.flush(60s) && client.receive<Halt>(60s));
  EXPECT(client.connected() && client.peers().size() == 1 && client.poll() == 0 && client.close());
}

}  // namespace

int main(int count, char** arguments) {
  if (count < 2) return 2;
  waybill::register_classes<Halt, Robot>();
  if (count == 3) store(arguments[1]);
  open_stored(arguments[1]);
  convert();
  deliver();
  return failures == 0 ? 0 : 1;
}
