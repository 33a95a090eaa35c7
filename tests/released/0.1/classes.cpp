// Uses each public name of waybill::json 0.1 that program.cpp does not, and a header that this release generated.
// Usage: PROGRAM FOLDER
#include <chrono>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_set>
#include <vector>

#include <waybill/json.hpp>

#include "expect.hpp"
#include "generated.h"

static_assert(WAYBILL_VERSION_MAJOR * 10'000 + WAYBILL_VERSION_MINOR * 100 + WAYBILL_VERSION_PATCH >= 100);

namespace {

using namespace std::chrono_literals;
using waybill::ErrorCode;
using waybill::Result;
using waybill::Value;
using Kind = waybill::Type::Kind;

template <class... Enum>
constexpr bool counts_from_zero(Enum... values) {
  int next = 0;
  return ((static_cast<int>(values) == next++) && ...);
}

static_assert(counts_from_zero(ErrorCode::syntax, ErrorCode::encoding, ErrorCode::type_mismatch,
                               ErrorCode::out_of_range, ErrorCode::unknown_key, ErrorCode::repeated_key,
                               ErrorCode::missing_key, ErrorCode::unknown_enumerator, ErrorCode::unknown_class,
                               ErrorCode::ambiguous, ErrorCode::bad_class, ErrorCode::reference, ErrorCode::version,
                               ErrorCode::refused, ErrorCode::schema, ErrorCode::limit, ErrorCode::io,
                               ErrorCode::invalid_argument, ErrorCode::unsupported, ErrorCode::connection,
                               ErrorCode::frame, ErrorCode::unhandled, ErrorCode::queue_full, ErrorCode::timeout,
                               ErrorCode::closed));
static_assert(counts_from_zero(Kind::null, Kind::boolean, Kind::integer, Kind::real, Kind::string, Kind::enumeration,
                               Kind::duration, Kind::time_point, Kind::optional, Kind::array, Kind::map, Kind::tuple,
                               Kind::variant, Kind::pointer, Kind::converted, Kind::record, Kind::value, Kind::object));
static_assert(counts_from_zero(Value::Kind::null, Value::Kind::boolean, Value::Kind::number, Value::Kind::string,
                               Value::Kind::array, Value::Kind::object));
static_assert(counts_from_zero(waybill::Naming::declared, waybill::Naming::camel, waybill::Naming::pascal,
                               waybill::Naming::snake));

enum class Access { read = 1, write = 2 };
WAYBILL_FLAGS(Access, read, write);

struct Tool : waybill::Polymorphic {
  WAYBILL_CLASS(Tool, ());
};

struct AbsentTool : Tool {
  waybill::UnknownClass rest;
  WAYBILL_CLASS(AbsentTool, (Tool), rest);
};

struct Shed;

struct Hook {
  Hook(const Shed* within, int loaded) : shed(within), load(loaded) {}
  static Hook waybill_construct(const waybill::Construction& from) { return {from.parent<Shed>(), *from.user<int>()}; }

  const Shed* shed;
  int load;
  WAYBILL_CLASS(Hook, (), load);
};

struct Shed {
  Access access = Access::read;
  std::optional<int> rent;
  std::vector<Hook> hooks;
  std::unique_ptr<Tool> tool;
  std::shared_ptr<std::mutex> lock;
  WAYBILL_SKIP(lock);

  static void waybill_options(waybill::ClassOptions<Shed>& options) {
    options.name("Hut");
    options.alias("Cabin");
    options.unreal_name("BP_Hut_C");
    options.envelope(waybill::Envelope::always);
    options.member(&Shed::rent).omit_if_empty().unreal_key("Rent_2_0");
    options.after_load(
        [](Shed& shed) { return shed.rent.value_or(0) < 0 ? waybill::Error("no rent is negative") : Result<void>(); });
  }
};

void results() {
  const waybill::Error error =
      waybill::Error(ErrorCode::io, "why", {.source = "", .line = 1, .column = 2, .path = "p"}).in("f");
  EXPECT(error.message() == "f:1:2: p: why" && error.reason() == "why" && error.place().source == "f");
  const Result<std::string> made(std::in_place, 2, 'x');
  EXPECT(made.has_value() && *made == "xx" && made->size() == 2 && Result<int>(error).value_or(3) == 3);
  try {
    Result<void>(error).value();
    EXPECT(false);
  } catch (const waybill::Exception& thrown) {
    EXPECT(thrown.error().code() == ErrorCode::io && thrown.what() == error.message());
  }

  waybill::Buffer buffer;
  waybill::Buffer other;
  buffer.reserve(8);
  buffer.append("abc");
  buffer.resize(2);
  buffer.swap(other);
  EXPECT(buffer.empty() && other.view() == "ab" && other.size() == 2 && other.capacity() >= 8 && *other.data() == 'a');
  other.clear();
}

void values() {
  Value document = Value::object({{"list", std::vector{1, 2}}, {"on", true}, {"name", "n"}, {"gain", 0.3F}});
  document["list"].push_back(2.5);
  EXPECT(document["list"].erase(0) && document["list"].get<std::vector<double>>().value() == std::vector{2.0, 2.5});
  EXPECT(document["list"][0].is_integer() && document["list"].get<int>(0).value() == 2 && document["list"].is_array());
  EXPECT(document["on"].is_bool() && document["name"].is_string() && document["gain"].is_number() && Value().is_null());
  EXPECT(document.is_object() && document.kind() == Value::Kind::object && document.size() == 4 && !document.empty());
  EXPECT(document.contains("on") && document.find("off") == nullptr && document["list"].elements().size() == 2);
  std::string keys;
  for (const auto [key, value] : document.members()) keys += key;
  EXPECT(keys == "listonnamegain");
}

void options(const std::filesystem::path& folder) {
  int load = 7;
  std::vector<waybill::Error> warnings;
  const waybill::ReadOptions reading{.strict = false,
                                     .refuse_unknown_keys = false,
                                     .warnings = &warnings,
                                     .registry = &waybill::Registry::global(),
                                     .user = &load,
                                     .allow_cycles = true,
                                     .max_depth = waybill::limits::max_depth,
                                     .max_file = waybill::limits::max_file};
  Shed shed;
  EXPECT(waybill::update_from_json(
      shed,
      R"({"Type":"Cabin","Body":{"access":"read|write","hooks":[{}],"roof":1,"tool":{"Type":"Saw","Body":{"teeth":9}}}})",
      reading));
  EXPECT(warnings.size() == 1 && shed.hooks.at(0).shed == &shed);
  EXPECT(
      waybill::to_json(shed).value() ==
      R"({"Type":"Hut","Body":{"access":"read|write","hooks":[{"load":7}],"tool":{"Type":"Saw","Body":{"teeth":9}}}})");
  EXPECT(waybill::from_json<Shed>(R"({"Rent_2_0":-1})").error().code() == ErrorCode::refused);

  const waybill::WriteOptions writing{.pretty = true,
                                      .envelope = waybill::Envelope::never,
                                      .naming = waybill::Naming::declared,
                                      .dialect = waybill::Dialect::standard,
                                      .line_ending = waybill::LineEnding::crlf,
                                      .max_depth = 9};
  EXPECT(waybill::to_json(waybill::unreal::Vector2D{1, 2}, writing).value() == "{\r\n  \"x\": 1,\r\n  \"y\": 2\r\n}");
  const waybill::SaveOptions saving{.pretty = false,
                                    .envelope = waybill::Envelope::automatic,
                                    .naming = waybill::Naming::declared,
                                    .dialect = waybill::Dialect::standard,
                                    .line_ending = waybill::LineEnding::lf,
                                    .max_depth = 9};
  EXPECT(waybill::save(1, folder / "absent" / "1.json", saving).error().code() == ErrorCode::io);
}

void run_time_classes() {
  waybill::Registry registry;
  registry.add<Tool>();
  std::vector<waybill::Error> warnings;
  const waybill::SchemaOptions options{
      .registry = &registry, .strict = true, .warnings = &warnings, .max_depth = 99, .max_file = 99};
  const waybill::Type& drill = *waybill::ClassBuilder("Drill")
                                    .extends<Tool>()
                                    .field("Speed", 2)
                                    .field("Name", "d")
                                    .field<std::vector<int>>("Bits")
                                    .field_from_schema("Next", Value::object({{"$ref", "Tool"}}))
                                    .define(options)
                                    .value();
  EXPECT(waybill::ClassBuilder("Order").polymorphic().define(options) &&
         waybill::ClassBuilder("Stop").extends("Order").define(options));
  EXPECT(waybill::classes_from_json(R"({"title":"Nail","properties":{}})", options));
  waybill::Registry other;
  EXPECT(waybill::classes_from_value(waybill::schema_of(drill, registry), {.registry = &other}) && other.find("Drill"));
  EXPECT(registry.classes().size() == 5 && *registry.find("Drill").value() == drill);

  const waybill::Field bits = drill.fields()[2];
  EXPECT(drill.is_a(waybill::type_of<Tool>()) && bits.name() == "Bits" && bits.key() == "Bits");
  EXPECT(bits.type().kind() == Kind::array && bits.type().element()->name() == "int32");
  const waybill::Object object = waybill::create_object("Drill", registry).value();
  EXPECT(object && object.type() == drill && object.as<Tool>() != nullptr && waybill::create<Tool>("Drill", registry));
}

void unreal_types() {
  namespace unreal = waybill::unreal;
  const unreal::Guid id = unreal::Guid::parse("00000001-0000-0002-0000-000300000004").value();
  EXPECT(id == unreal::Guid{.a = 1, .b = 2, .c = 3, .d = 4} && std::unordered_set{id}.size() == 1);
  const unreal::Transform place{
      .rotation = unreal::Quat{.x = 0, .y = 0, .z = 1, .w = 0}, .translation = {}, .scale3D = {2, 2, 2}};
  const std::tuple all{place,
                       unreal::Rotator{.pitch = 1, .yaw = 2, .roll = 3},
                       unreal::Color{.r = 1, .g = 2, .b = 3, .a = 4},
                       unreal::LinearColor{.r = 1, .g = 0, .b = 0, .a = 1},
                       unreal::Text{.text = "t", .name_space = "", .key = "", .cultures = {}},
                       unreal::DateTime(unreal::Ticks(1s)),
                       unreal::Timespan(90s),
                       id.to_string()};
  EXPECT(waybill::to_json(all).value() ==
         R"([{"rotation":{"x":0,"y":0,"z":1,"w":0},"translation":{"x":0,"y":0,"z":0},"scale3D":{"x":2,"y":2,"z":2}},)"
         R"({"pitch":1,"yaw":2,"roll":3},{"b":3,"g":2,"r":1,"a":4},{"r":1,"g":0,"b":0,"a":1},"t",)"
         R"("1970-01-01T00:00:01Z","+00000000.00:01:30.000000000","00000001000000020000000300000004"])");
}

void generated_header(const std::filesystem::path& folder) {
  const auto stored = waybill::load<std::vector<Value>>(folder / "captured.jsonl").value();
  const auto poses =
      waybill::load<std::vector<captured::Pose>>(folder / "captured.jsonl", {.refuse_unknown_keys = true});
  EXPECT(poses.value().size() == 2 && poses->at(1).MaxSpeed == 2.5);
  EXPECT(waybill::to_value(poses->at(1)).value() == stored[1]["Body"]);
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  results();
  values();
  options(arguments[1]);
  run_time_classes();
  unreal_types();
  generated_header(arguments[1]);
  return failures == 0 ? 0 : 1;
}
