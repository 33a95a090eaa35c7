// Objects of several classes cross a real TCP connection, and then a file, and must come back the same.
#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <waybill/waybill.hpp>

#include "commands/commands.hpp"
#include "output/console.hpp"
#include "output/display.hpp"
#include "system.hpp"
#include "text/text.hpp"

namespace waybill::cli::demo {

struct NewBlueprint {
  int IntValue = 0;
  bool BoolValue = false;
  std::string StringValue = "ABC";

  bool operator==(const NewBlueprint&) const = default;
};

enum class Gear { Drive, Park };

class Sensor {
 public:
  virtual ~Sensor() = default;
  [[nodiscard]] virtual std::string describe() const { return concat("Sensor \"", name, '"'); }

  std::string name;
  WAYBILL_CLASS(Sensor, (), name);
};

class Lidar : public Sensor {
 public:
  Lidar() = default;
  Lidar(std::string called, int metres) : range(metres) { name = std::move(called); }
  [[nodiscard]] std::string describe() const override { return concat("Lidar \"", name, "\" of range ", range); }

 private:
  int range = 30;
  WAYBILL_CLASS(Lidar, (Sensor), range);
};

struct Robot {
  std::uint64_t Serial = 0;
  Gear Drivetrain = Gear::Drive;
  std::vector<float> Joints;
  std::unique_ptr<Sensor> Eye;
};

namespace {

using namespace std::chrono_literals;

// These read the members themselves, so a fault in the JSON cannot hide by being made twice.

std::string describe(const NewBlueprint& object) {
  return concat("NewBlueprint with ", object.IntValue, ", ", object.BoolValue ? "true" : "false", " and \"",
                object.StringValue, '"');
}

std::string describe(const std::unique_ptr<Sensor>& sensor) { return sensor ? sensor->describe() : "no sensor"; }

std::string describe(const Robot& robot) {
  return concat("Robot ", robot.Serial, robot.Drivetrain == Gear::Park ? ", parked" : ", driving", ", with ",
                robot.Joints.size(), " joints and ", describe(robot.Eye));
}

template <class T>
bool same(const T& a, const T& b) {
  if constexpr (std::is_same_v<T, Robot>) {
    if (a.Joints != b.Joints) return false;
  }
  return describe(a) == describe(b);
}

class Show {
 public:
  Show()
      : server_(open("tcp-listen://127.0.0.1:0").value()),
        client_(open(concat("tcp://127.0.0.1:", server_.port())).value()) {
    server_.on<NewBlueprint>(
        [this](NewBlueprint object, const Delivery& delivery) { keep(blueprint_, std::move(object), delivery); });
    server_.on<Sensor>([this](std::unique_ptr<Sensor> object, const Delivery& delivery) {
      keep(sensor_, std::move(object), delivery);
    });
    server_.on<Robot>([this](Robot object, const Delivery& delivery) { keep(robot_, std::move(object), delivery); });
  }

  bool run() {
    line(concat("A client sends three objects to ", server_.address(), ", which has a handler for each class."));
    const NewBlueprint blueprint{5, true, "héllo"};
    deliver("1. A plain struct, with no macro", blueprint, blueprint_);
    const std::unique_ptr<Sensor> sensor = std::make_unique<Lidar>("front", 120);
    deliver("2. A derived class with a private member, behind a pointer to its base", sensor, sensor_);
    const Robot robot{9007199254740993, Gear::Park, {0.1F, -1.5F}, std::make_unique<Lidar>("mast", 45)};
    deliver("3. A 64-bit integer, an enum, floats and a polymorphic member", robot, robot_);
    client_.close().value();
    save_and_load(robot);
    line(all_same_ ? "\nEverything came back the same." : "\nSomething came back different.");
    return all_same_;
  }

 private:
  static void line(const std::string& text) { print(text + '\n').value(); }

  template <class T>
  void keep(std::optional<T>& place, T object, const Delivery& delivery) {
    place = std::move(object);
    json_ = delivery.text();
    server_.stop();
  }

  template <class T>
  void compare(std::string_view label, const T& original, const T& copy) {
    const bool equal = same(original, copy);
    line(concat("   ", label, describe(copy), equal ? "" : "  <- DIFFERENT"));
    all_same_ = all_same_ && equal;
  }

  template <class T>
  void deliver(std::string_view title, const T& object, const std::optional<T>& received) {
    line(concat('\n', title, "\n   sent:     ", describe(object)));
    client_.send(object).value();
    server_.run_for(10s);
    if (!received) throw Exception(Error(ErrorCode::timeout, "the object did not arrive"));
    line(concat("   JSON:     ", json_for_terminal(json_, output_has_colour())));
    compare("rebuilt:  ", object, *received);
  }

  void save_and_load(const Robot& robot) {
    std::error_code ignored;
    const std::filesystem::path path =
        std::filesystem::temp_directory_path(ignored) / concat("waybill-demo-", std::random_device()(), ".json");
    save(*robot_, path).value();
    const Result<Robot> loaded = load<Robot>(path);
    std::filesystem::remove(path, ignored);
    line("\n4. The rebuilt robot, saved to a file and loaded again");
    compare("reloaded: ", robot, loaded.value());
  }

  Link server_;
  Link client_;
  std::optional<NewBlueprint> blueprint_;
  std::optional<std::unique_ptr<Sensor>> sensor_;
  std::optional<Robot> robot_;
  std::string json_;
  bool all_same_ = true;
};

}  // namespace
}  // namespace waybill::cli::demo

waybill::cli::Exit waybill::cli::run_demo(const Arguments& /*arguments*/) {
  try {
    return demo::Show().run() ? Exit::done : Exit::failed;
  } catch (const Exception& exception) {
    return output_abandoned() ? Exit::done : fail(exception.error());
  }
}
