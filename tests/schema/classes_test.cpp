// Run-time classes beside compiled ones: built in code, extending them, and made from their schemas.
#include <array>
#include <atomic>
#include <bitset>
#include <chrono>
#include <complex>
#include <cstdlib>
#include <limits>
#include <map>
#include <queue>
#include <set>
#include <thread>

#include "schema/support.hpp"
#include "support/files.hpp"
#include "support/objects.hpp"

namespace waybill::test {
namespace {

enum class Gear { Drive, Park };
enum class Access : std::uint8_t { Read = 1, Write = 2 };
WAYBILL_FLAGS(Access, Read, Write);

struct Joint {
  std::string name = "elbow";
  float angle = 0.5F;
};

class Sensor {
 public:
  Sensor() { ++alive; }
  Sensor(const Sensor&) = delete;
  Sensor& operator=(const Sensor&) = delete;
  virtual ~Sensor() { --alive; }
  [[nodiscard]] virtual int rate() const { return 1; }

  static inline int alive = 0;
  std::string name = "sensor";
  WAYBILL_CLASS(Sensor, (), name);
};

class Lidar : public Sensor {
 public:
  Lidar() { name = "lidar"; }
  [[nodiscard]] int rate() const override { return 10; }
  float range = 30;
  WAYBILL_CLASS(Lidar, (Sensor), range);
};

struct Tool {
  virtual ~Tool() = default;
  virtual void use() = 0;
  std::uint16_t wear = 3;
  WAYBILL_CLASS(Tool, (), wear);
};

struct Drill final : Tool {
  void use() override {}
  Joint chuck{"chuck", 0};
  WAYBILL_CLASS(Drill, (Tool), chuck);
  static void waybill_options(ClassOptions<Drill>& options) { options.version(2); }
};

struct Robot {
  std::int8_t id = -1;
  std::uint64_t serial = std::numeric_limits<std::uint64_t>::max();
  double limit = std::numeric_limits<double>::infinity();
  Gear gear = Gear::Park;
  Access access = Access::Read;
  std::vector<Joint> joints{{}};
  std::array<float, 3> position{1, 2, 3};
  std::map<int, std::string> ports;
  std::set<std::string> tags;
  std::multiset<int> faults{1, 1};
  std::pair<std::string, bool> mode{"auto", true};
  std::optional<Joint> spare;
  std::optional<std::string> note;
  std::variant<int, std::string, Joint> payload;
  std::variant<float, double> either = 0.25;
  std::vector<std::byte> blob;
  std::chrono::sys_seconds built{};
  std::chrono::milliseconds period{20};
  unreal::Guid guid;
  Value extra;
  std::unique_ptr<Tool> tool;
  std::vector<std::shared_ptr<Sensor>> sensors;
  std::weak_ptr<Sensor> active;
  std::unique_ptr<Robot> twin;

  static void waybill_options(ClassOptions<Robot>& options) {
    options.member(&Robot::id).key("Robot ID").alias("number").required();
    options.member(&Robot::note).omit_if_empty();
  }
};

Robot busy_robot() {
  Robot robot;
  robot.gear = static_cast<Gear>(7);
  robot.access = static_cast<Access>(3);
  robot.ports = {{-1, "left"}, {2, "right"}};
  robot.tags = {"a", "b"};
  robot.spare.emplace();
  robot.note = "oiled";
  robot.payload = Joint();
  robot.blob = {std::byte{1}, std::byte{255}};
  robot.extra["any"] = Value::array({1, nullptr});
  robot.tool = std::make_unique<Drill>();
  robot.sensors = {std::make_shared<Lidar>(), std::make_shared<Sensor>(), nullptr};
  robot.sensors.push_back(robot.sensors[0]);
  robot.active = robot.sensors[1];
  robot.twin = std::make_unique<Robot>();
  return robot;
}

TEST(Builder, MakesAClassThatWorksAsACompiledOneDoes) {
  Registry registry;
  const Type* type = ClassBuilder("Turret")
                         .field("Ammo", 30)
                         .field("Label", "north")
                         .field("Gear", Gear::Park)
                         .field<std::vector<Joint>>("Joints", {{"yaw", 1}})
                         .field<std::map<std::string, int>>("Kills")
                         .field_from_schema("Next", Value::object({{"$ref", "Turret"}}))
                         .define({.registry = &registry})
                         .value();
  Object turret = create_object("Turret", registry).value();
  EXPECT_EQ(&type_of(turret), type);
  EXPECT_EQ(type->fields()[3].type().name(), "array<Joint>");
  EXPECT_EQ(json(turret),
            R"({"Ammo":30,"Label":"north","Gear":"Park","Joints":[{"name":"yaw","angle":1}],"Kills":{}})");

  EXPECT_TRUE(succeeds(set_field(turret, "Joints[0].angle", 1.5)));
  EXPECT_TRUE(fails(set_field(turret, "Ammo", 0.5), ErrorCode::out_of_range, {"Ammo"}));
  EXPECT_TRUE(succeeds(update_from_json(turret, R"({"next":{"ammo":1}})", {.registry = &registry})));
  EXPECT_EQ(get_field<int>(turret, "Next.Ammo").value(), 1);
  const Object copy = turret;
  EXPECT_EQ(get_field<float>(copy, "Joints[0].angle").value(), 1.5F);

  const Scratch scratch;
  ASSERT_TRUE(succeeds(save(turret, scratch / "turret.json", {.envelope = Envelope::always})));
  EXPECT_EQ(json(load<Object>(scratch / "turret.json", {.registry = &registry}).value()), json(turret));
}

TEST(Builder, ExplainsAMistakeAndRegistersNothing) {
  Registry registry;
  const SchemaOptions options{.registry = &registry};
  EXPECT_TRUE(fails(ClassBuilder("").define(options), ErrorCode::invalid_argument));
  EXPECT_TRUE(fails(ClassBuilder("A").field("a", 1).field("a", 2).define(options), ErrorCode::repeated_key, {"\"a\""}));
  EXPECT_TRUE(fails(ClassBuilder("A").extends("Nobody").define(options), ErrorCode::schema, {"Nobody"}));
  EXPECT_TRUE(fails(ClassBuilder("A").extends("A").define(options), ErrorCode::schema, {"cycle of bases"}));
  EXPECT_TRUE(fails(ClassBuilder("A").extends<Tool>().define(options), ErrorCode::bad_class, {"abstract"}));
  EXPECT_TRUE(fails(ClassBuilder("A").extends<Drill>().define(options), ErrorCode::bad_class, {"final"}));
  EXPECT_TRUE(
      fails(ClassBuilder("A").extends<Sensor>().field("name", 5).define({.registry = &registry, .strict = true}),
            ErrorCode::schema, {"name"}));
  EXPECT_TRUE(registry.classes().empty());
}

TEST(Builder, MakesHierarchies) {
  Registry registry;
  const SchemaOptions options{.registry = &registry};
  ASSERT_TRUE(succeeds(ClassBuilder("Shape").polymorphic().field("id", 1).define(options)));
  ASSERT_TRUE(
      succeeds(ClassBuilder("Frame").field_from_schema("shape", Value::object({{"$ref", "Shape"}})).define(options)));
  ASSERT_TRUE(succeeds(ClassBuilder("Circle").extends("Shape").field("id", 2).field("radius", 0.5).define(options)));
  EXPECT_EQ(reread<Object>(R"({"Type":"Frame","Body":{"shape":{"Type":"Circle","Body":{}}}})", {.registry = &registry}),
            R"({"shape":{"Type":"Circle","Body":{"id":2,"radius":0.5}}})");
}

constexpr std::string_view extensions = R"({"$defs":{
  "BP_Lidar":{"allOf":[{"$ref":"Lidar"}],"properties":{"range":{"default":99},
    "Beams":{"type":"array","items":{"type":"string"},"default":["a long name that needs the heap"]}}},
  "BP_Tall":{"allOf":[{"$ref":"#/$defs/BP_Lidar"}],"properties":{"Backup":{"$ref":"Sensor"}}},
  "BP_Joint":{"allOf":[{"$ref":"Joint"}],"properties":{"Stiff":{"type":"boolean"}}}}})";

TEST(Extending, SitsBehindTheCompiledPointerAndKeepsItsVariables) {
  Registry registry;
  registry.add<Sensor, Lidar, Joint>();
  ASSERT_TRUE(succeeds(classes_from_json(extensions, {.registry = &registry, .strict = true})));
  {
    const std::unique_ptr<Sensor> sensor = create<Sensor>("BP_Lidar_C", registry).value();
    EXPECT_EQ(sensor->rate(), 10);
    EXPECT_EQ(dynamic_cast<Lidar&>(*sensor).range, 99);
    EXPECT_EQ(type_of(*sensor).name(), "BP_Lidar");
    EXPECT_TRUE(succeeds(set_field(*sensor, "Beams[0]", "b")));
    EXPECT_EQ(json(sensor), R"({"Type":"BP_Lidar","Body":{"name":"lidar","range":99,"Beams":["b"]}})");

    const std::string text = R"([{"$id":"1","Type":"BP_Tall","Body":{"name":"x","range":1,"Beams":[],)"
                             R"("Backup":{"Type":"Lidar","Body":{"name":"y","range":2}}}},{"$ref":"1"}])";
    EXPECT_EQ(reread<std::vector<std::shared_ptr<Sensor>>>(text, {.registry = &registry}), text);
  }
  EXPECT_EQ(Sensor::alive, 0);
  EXPECT_TRUE(fails(create<Sensor>("BP_Lidar"), ErrorCode::unknown_class));

  Object joint = create_object("BP_Joint", registry).value();
  EXPECT_EQ(joint.as<Joint>()->name, "elbow");
  EXPECT_TRUE(fails(create<Joint>("BP_Joint", registry), ErrorCode::unknown_class, {"virtual destructor"}));
}

TEST(Registries, GiveOneNameDifferentMeaningsAndTakeClassesWhileOthersRead) {
  Loaded first(R"({"title":"A","properties":{"a":{"default":1}}})");
  const Loaded second(R"({"title":"A","properties":{"b":{"default":2}}})");
  std::thread loader([&] {
    for (int i = 0; i < 50; ++i) {
      EXPECT_TRUE(succeeds(ClassBuilder("B" + std::to_string(i)).extends("A").define({.registry = &first.registry})));
    }
  });
  for (int i = 0; i < 50; ++i) {
    EXPECT_EQ(reread<Object>(R"({"Type":"A","Body":{}})", {.registry = &first.registry}), R"({"a":1})");
  }
  loader.join();
  EXPECT_EQ(json(create_object("A", second.registry).value()), R"({"b":2})");
  EXPECT_EQ(first.registry.classes().size(), 51U);
}

TEST(SchemaOf, StatesRangesDefaultsAndDescendants) {
  const Value schema = schema_of<Robot>();
  EXPECT_EQ(json(schema["$defs"]["Robot"]["properties"]["Robot ID"]),
            R"({"type":"integer","minimum":-128,"maximum":127,"x-name":"id","x-aliases":["number"],"default":-1})");
  EXPECT_EQ(json(schema["$defs"]["Lidar"]["allOf"]), R"([{"$ref":"#/$defs/Sensor"}])");
  EXPECT_EQ(json(schema["$defs"]["Lidar"]["properties"]["name"]), R"({"default":"lidar"})");
  EXPECT_EQ(schema["$defs"]["Tool"]["properties"]["wear"]["default"], 3);
}

TEST(SchemaOf, LoadsBackToEquivalentClasses) {
  const Loaded loaded(json(schema_of<Robot>()));
  const Loaded again(json(schema_of(*loaded.root.value().type, loaded.registry)));
  for (const Loaded* one : {&loaded, &again}) {
    EXPECT_EQ(one->warned(), "");
    EXPECT_EQ(json(create_object("Robot", one->registry).value()), json(Robot()));
    EXPECT_EQ(json(create_object("Lidar", one->registry).value()), json(Lidar()));
    EXPECT_EQ(one->convert(json(busy_robot())), json(busy_robot()));
    EXPECT_TRUE(one->convert(R"({"number":200})").starts_with("error: number: 200 does not fit int8"));
    EXPECT_TRUE(one->convert("{}").ends_with("requires the key \"Robot ID\""));
    EXPECT_TRUE(fails(create_object("Tool", one->registry), ErrorCode::bad_class, {"abstract"}));
  }
}

struct Pin {
  int number = 1;
};
struct Plug {
  std::shared_ptr<Pin> first;
  std::optional<std::shared_ptr<Pin>> second;
};

TEST(SchemaOf, KeepsTheReferenceInAnOptionalPointer) {
  const Loaded loaded(json(schema_of<Plug>()));
  const auto pin = std::make_shared<Pin>();
  for (const Plug& plug : {Plug{pin, pin}, Plug{pin, nullptr}, Plug{pin, std::nullopt}}) {
    EXPECT_EQ(loaded.convert(json(plug)), json(plug));
  }
}

TEST(SchemaOf, AgreesWithTheCompiledClassesThatItCameFrom) {
  Registry registry;
  registry.add<Robot, Sensor, Lidar, Tool, Drill, Joint>();
  EXPECT_TRUE(succeeds(classes_from_value(schema_of<Robot>(), {.registry = &registry, .strict = true})));
  EXPECT_NE(create_object("Lidar", registry).value().as<Lidar>(), nullptr);
}

namespace other {
struct Joint {
  test::Joint inner;
};
}  // namespace other

TEST(SchemaOf, TellsNamesakesApart) {
  EXPECT_EQ(Loaded(json(schema_of<other::Joint>())).convert("{}"), json(other::Joint()));
}

struct Figure : Polymorphic {
  int layer = 1;
  WAYBILL_CLASS(Figure, (), layer);
  static void waybill_options(ClassOptions<Figure>& options) { options.tag("kind"); }
};
struct Ring : Figure {
  double radius = 2;
  WAYBILL_CLASS(Ring, (Figure), radius);
  static void waybill_options(ClassOptions<Ring>& options) { options.name("ring"); }
};
struct Undo {
  int steps = 1;
  static void waybill_options(ClassOptions<Undo>& options) { options.tag("op"); }
};
struct Redo {
  bool all = false;
  static void waybill_options(ClassOptions<Redo>& options) { options.tag("op"); }
};
struct Credits {
  std::string author = "nobody";
  std::optional<int> year;
  static void waybill_options(ClassOptions<Credits>& options) { options.member(&Credits::year).optional_key(); }
};

class Sheet {
 public:
  [[nodiscard]] std::uint8_t zoom() const { return zoom_; }
  void set_zoom(std::uint8_t zoom) { zoom_ = zoom; }

  std::vector<std::shared_ptr<Figure>> figures;
  Ring cursor;
  std::variant<Undo, Redo> last;
  Credits credits;
  std::optional<std::optional<int>> limit;
  std::atomic<int> saves = 3;
  std::bitset<4> locks{5};
  std::complex<float> origin{1, 2};
  std::chrono::year_month_day due = std::chrono::year(2031) / 4 / 25;
  std::queue<int> jobs;

  WAYBILL_CLASS(Sheet, (), figures, cursor, last, credits, limit, saves, locks, origin, due, jobs);
  static void waybill_options(ClassOptions<Sheet>& options) {
    options.member(&Sheet::credits).flatten();
    options.member(&Sheet::limit).optional_key();
    options.property("zoom", &Sheet::zoom, &Sheet::set_zoom);
  }

 private:
  std::uint8_t zoom_ = 4;
};

std::string busy_sheet() {
  Sheet sheet;
  sheet.figures = {std::make_shared<Ring>(), std::make_shared<Figure>(), nullptr};
  sheet.figures.push_back(sheet.figures[0]);
  sheet.last = Redo();
  sheet.credits.year = 2031;
  sheet.limit.emplace();
  sheet.jobs.push(7);
  return json(sheet);
}

TEST(SchemaOf, DescribesTagsPropertiesFlattenedMembersAndEverydayTypes) {
  const Value schema = schema_of<Sheet>();
  const Value& properties = schema["$defs"]["Sheet"]["properties"];
  EXPECT_EQ(json(schema["$defs"]["Figure"]["discriminator"]), R"({"propertyName":"kind"})");
  EXPECT_EQ(json(schema["$defs"]["ring"]["properties"]["kind"]), R"({"const":"ring"})");
  EXPECT_EQ(json(properties["zoom"]), R"({"type":"integer","minimum":0,"maximum":255,"default":4})");
  EXPECT_EQ(json(properties["author"]), R"({"type":"string","default":"nobody"})");
  EXPECT_EQ(json(properties["due"]), R"({"type":"string","format":"date","default":"2031-04-25"})");
  EXPECT_EQ(schema_of<std::string_view>()["readOnly"], true);

  const Loaded loaded(json(schema));
  const Loaded again(json(schema_of(*loaded.root.value().type, loaded.registry)));
  for (const Loaded* one : {&loaded, &again}) {
    EXPECT_EQ(one->warned(), "");
    EXPECT_EQ(one->convert("{}"), json(Sheet()));
    EXPECT_EQ(one->convert(busy_sheet()), busy_sheet());
  }
  Registry registry;
  registry.add<Sheet, Figure, Ring, Undo, Redo>();
  EXPECT_TRUE(succeeds(classes_from_value(schema, {.registry = &registry, .strict = true})));
  ASSERT_TRUE(
      succeeds(classes_from_json(R"({"title":"Dot","allOf":[{"$ref":"Figure"}],"properties":{"kind":{"const":"."}}})",
                                 {.registry = &registry, .strict = true})));
  EXPECT_EQ(reread<std::unique_ptr<Figure>>(R"({"kind":"."})", {.registry = &registry}), R"({"kind":".","layer":1})");
}

/// `valid` and `invalid` are documents.
Value trial(const Value& schema, const std::vector<std::string>& valid, const std::vector<std::string>& invalid = {}) {
  return Value::object({{"schema", schema}, {"valid", valid}, {"invalid", invalid}});
}

TEST(SchemaOf, SatisfiesAnIndependentValidator) {
#ifdef _WIN32
  GTEST_SKIP() << "this test starts Python through a POSIX shell";
#endif
  const std::string python = "\"" PYTHON "\"";
  if (std::system((python + " -c \"import jsonschema\"").c_str()) != 0) GTEST_SKIP() << "jsonschema is not installed";
  const auto robot_with = [](std::string_view member) { return R"({"Robot ID":1,)" + std::string(member) + "}"; };
  const std::vector<std::string> robots{json(Robot()), json(busy_robot())};
  const std::vector<std::string> bad_robots{"{}",
                                            R"({"Robot ID":128})",
                                            robot_with(R"("gear":"Prak")"),
                                            robot_with(R"("limit":"high")"),
                                            robot_with(R"("position":[1,2])"),
                                            robot_with(R"("ports":{"a":""})"),
                                            robot_with(R"("tags":["a","a"])"),
                                            robot_with(R"("tool":{"Type":"Tool","Body":{}})"),
                                            robot_with(R"("sensors":[{"Type":"Lidar","Body":{"name":1}}])")};
  const Loaded loaded(json(schema_of<Robot>()));
  const Loaded ruled(
      R"({"$defs":{"A":{"x-polymorphic":true,"properties":{"n":{"type":"integer","minimum":1},"e":{"enum":["x","y"]}}},
    "B":{"allOf":[{"$ref":"#/$defs/A"}],"properties":{"n":{"maximum":5}},"unevaluatedProperties":false}}})");
  const auto b_with = [](std::string_view body) { return R"({"Type":"B","Body":)" + std::string(body) + "}"; };
  using Odd = std::tuple<std::optional<std::optional<int>>, std::shared_ptr<int>, std::shared_ptr<int>, std::tuple<>>;
  const auto shared = std::make_shared<int>(1);

  const Value trials = Value::array({
      trial(schema_of<Robot>(), robots, bad_robots),
      trial(schema_of(*loaded.root.value().type, loaded.registry), {loaded.convert(robots[1])}, bad_robots),
      trial(schema_of<Sensor>(), {json(Sensor()), json(Lidar())}, {R"({"name":""})", "null", json(Drill())}),
      trial(schema_of<Object>(ruled.registry), {ruled.convert(b_with("{}")), ruled.convert(b_with(R"({"n":5})"))},
            {b_with(R"({"n":0})"), b_with(R"({"n":6})"), b_with(R"({"e":"z"})"), b_with(R"({"other":1})")}),
      trial(schema_of<Sheet>(), {json(Sheet()), busy_sheet()},
            {R"({"figures":[{"layer":1}]})", R"({"figures":[{"kind":"box"}]})",
             R"({"figures":[{"kind":"ring","radius":[]}]})", R"({"cursor":{"kind":"Figure"}})",
             R"({"last":{"op":"Undo","steps":true}})", R"({"year":null})"}),
      trial(schema_of<Figure>(), {json(Figure()), json(Ring())}, {"{}"}),
      trial(schema_of<Odd>(), {json(Odd()), json(Odd(std::optional<int>(), shared, shared, {}))}, {"[]"}),
  });
  const Scratch scratch;
  ASSERT_TRUE(succeeds(save(trials, scratch / "trials.json")));
  EXPECT_EQ(std::system((python + " \"" VALIDATOR "\" < \"" + (scratch / "trials.json").string() + "\"").c_str()), 0);
}

TEST(RuntimeMaps, AreReachedByPath) {
  Registry registry;
  constexpr std::string_view schema = R"({"title":"Bin","properties":{"parts":{"type":"object",)"
                                      R"("additionalProperties":{"type":"integer"}}}})";
  ASSERT_TRUE(succeeds(classes_from_json(schema, {.registry = &registry})));
  Object bin = create_object("Bin", registry).value();
  EXPECT_TRUE(fails(get_field<int>(bin, "parts.nut"), ErrorCode::missing_key));
  ASSERT_TRUE(succeeds(update_from_json(bin, R"({"parts":{"bolt":1,"nut":2}})", {.registry = &registry})));
  EXPECT_EQ(get_field<int>(bin, "parts.nut").value(), 2);
  EXPECT_TRUE(fails(get_field<int>(bin, "parts.washer"), ErrorCode::missing_key));
}

}  // namespace
}  // namespace waybill::test
