// Prints the same JSON with member lists in C++20, and without them where there is C++26 reflection.
#include <iostream>
#include <map>
#include <mutex>

#include <waybill/json.hpp>

#if defined(__cpp_impl_reflection)
#define LISTED(...) static_assert(true)
#define REGISTERED(Class, ...) WAYBILL_CLASS(Class)
#else
#define LISTED(...) WAYBILL_CLASS(__VA_ARGS__)
#define REGISTERED(...) WAYBILL_CLASS(__VA_ARGS__)
#endif

namespace {

enum class Gear { drive, park };

struct Point {
  double x = 1, y = 2;
};
struct Placed : Point {
  int floor = 3;
  LISTED(Placed, (Point), floor);
};

class Sensor : public std::enable_shared_from_this<Sensor> {
 public:
  virtual ~Sensor() = default;
  static std::string waybill_key(std::string_view member) { return std::string(member.substr(0, member.find('_'))); }

 private:
  std::string name_ = "front";
  std::weak_ptr<Sensor> twin_;
  std::mutex lock_;
  WAYBILL_SKIP(lock_);
  LISTED(Sensor, (), name_, twin_);
};

class Lidar : public virtual Sensor, Placed {
  const float range_ = 30;
  unsigned mode_ : 3 = 5;
  std::map<Gear, Point> stops_;
  LISTED(Lidar, (Sensor, Placed), range_, mode_, stops_);
};

template <class T>
class Counter : public Sensor {
  T count_ = 7;
  Counter() = default;
  REGISTERED(Counter, (Sensor), count_);
};
static_assert(std::is_polymorphic_v<Counter<int>>);  // Instantiates it.

}  // namespace

int main() {
  waybill::register_classes<Lidar>();
  const char* text = R"([{"$id":"1","Type":"Lidar","Body":{"name":"rear","twin":{"$ref":"2"},"x":4,"y":5,"floor":6,)"
                     R"("range":0.3,"mode":2,"stops":{"park":{"x":7,"y":8}}}},)"
                     R"({"$id":"2","Type":"Counter<int>","Body":{"name":"","twin":{"$ref":"1"},"count":9}}])";
  const auto sensors = waybill::from_json<std::vector<std::shared_ptr<Sensor>>>(text, {.strict = true}).value();
  const std::string again = waybill::to_json(sensors).value();
  std::cout << again << '\n' << waybill::to_json(Lidar()).value() << '\n';
  return again == text ? 0 : 1;
}
