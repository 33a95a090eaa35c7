// Finding classes and fields at run time.
#include <map>
#include <thread>

#include "reflect/libraries/tool.hpp"
#include "support/objects.hpp"

namespace north {
struct Twin : Tool {
  WAYBILL_CLASS(Twin, (Tool));
};
}  // namespace north
namespace south {
struct Twin : Tool {
  WAYBILL_CLASS(Twin, (Tool));
};
}  // namespace south

namespace waybill::test {
namespace {

using ToolPointer = std::unique_ptr<Tool>;

class Hammer : public Tool {
  float weight = 30;
  WAYBILL_CLASS(Hammer, (Tool), weight);
};
struct Joint {
  double angle = 0;
  std::uint8_t stop = 1;
};
struct Machine {
  std::vector<Joint> joints{3};
  std::map<std::string, Joint> ports{{"left.arm", {}}};
  ToolPointer tool = std::make_unique<Hammer>();
  std::optional<Joint> spare;
};

TEST(Fields, AreThoseOfTheDynamicClassBasesFirst) {
  const Hammer hammer;
  std::string names;
  for (const Field& field : type_of<Tool>(hammer).fields()) (names += field.name()) += field.type().name();
  EXPECT_EQ(names, "labelstringweightfloat");
  EXPECT_TRUE(type_of<Hammer>().is_a(type_of<Tool>()) && !type_of<Tool>().is_a(type_of<Hammer>()));
}

TEST(Fields, AreReachedByPath) {
  Machine machine;
  EXPECT_TRUE(succeeds(set_field(machine, "joints[2].angle", 1.5)) && machine.joints[2].angle == 1.5);
  EXPECT_TRUE(succeeds(set_field(machine, R"(ports["left.arm"].stop)", 7)) && machine.ports["left.arm"].stop == 7);
  EXPECT_TRUE(succeeds(set_field(machine, "tool.label", "claw")) && machine.tool->label == "claw");
  EXPECT_TRUE(succeeds(set_field(machine, "spare", machine.joints[2])) && machine.spare->angle == 1.5);
  EXPECT_TRUE(succeeds(set_field(machine, "spare", std::nullopt)) && !machine.spare);
  EXPECT_EQ(get_field<float>(*machine.tool, "weight").value(), 30);
  EXPECT_EQ(json(get_field<Value>(machine, "joints[2]").value()), R"({"angle":1.5,"stop":1})");
}

TEST(Fields, RefuseWhatWouldBeLostAndStayAsTheyWere) {
  Machine machine;
  EXPECT_TRUE(fails(set_field(machine, "joints[0].stop", 300), ErrorCode::out_of_range, {"joints[0].stop", "300"}));
  EXPECT_FALSE(set_field(machine, "joints[0].stop", 1.5));
  EXPECT_FALSE(set_field(machine, "joints", std::vector<int>{1}));
  EXPECT_EQ(json(machine), json(Machine()));
  EXPECT_TRUE(fails(get_field<int>(machine, "tool.wieght"), ErrorCode::unknown_key, {R"(did you mean "weight")"}));
  EXPECT_TRUE(fails(get_field<int>(machine, "joints[3].stop"), ErrorCode::missing_key, {"joints[3]"}));
  EXPECT_TRUE(fails(get_field<int>(machine, "spare.stop"), ErrorCode::missing_key, {"empty"}));
  for (const char* path : {"", ".", "joints[", "joints[0]stop", "joints[-1]", R"(ports["a)"}) {
    EXPECT_TRUE(fails(get_field<int>(machine, path), ErrorCode::invalid_argument)) << path;
  }
}

struct Schedule {
  std::chrono::milliseconds period{1500};
  std::optional<std::chrono::seconds> timeout;
  std::vector<std::chrono::seconds> retries;
  std::chrono::sys_seconds start;
  std::variant<int, std::chrono::seconds> limit;
};

TEST(Fields, ConvertDurationsExactlyOrRefuseThem) {
  using namespace std::chrono_literals;
  Schedule schedule;
  EXPECT_EQ(get_field<std::chrono::duration<double>>(schedule, "period").value(), 1.5s);
  EXPECT_TRUE(fails(get_field<std::chrono::seconds>(schedule, "period"), ErrorCode::out_of_range, {"period", "1 s"}));
  EXPECT_EQ(get_field<std::optional<std::chrono::minutes>>(schedule, "timeout").value(), std::nullopt);
  EXPECT_TRUE(succeeds(set_field(schedule, "period", 2s)) && schedule.period == 2s);
  EXPECT_TRUE(succeeds(set_field(schedule, "period", 0.1s)) && schedule.period == 100ms);
  EXPECT_TRUE(succeeds(set_field(schedule, "timeout", 2min)) && schedule.timeout == 120s);
  EXPECT_EQ(get_field<std::chrono::minutes>(schedule, "timeout").value(), 2min);
  EXPECT_EQ(get_field<int>(schedule, "timeout").value(), 120);
  EXPECT_TRUE(succeeds(set_field(schedule, "retries", std::array{1s, 2s})));
  EXPECT_TRUE(fails(set_field(schedule, "retries", std::vector{1ms}), ErrorCode::out_of_range, {"retries[0]"}));
  EXPECT_TRUE(fails(set_field(schedule, "start", 5s), ErrorCode::type_mismatch));
  EXPECT_TRUE(succeeds(set_field(schedule, "limit", 2min)) && std::get<1>(schedule.limit) == 120s);
  EXPECT_TRUE(fails(set_field(schedule, "limit", 1500ms), ErrorCode::out_of_range));
}

TEST(Registry, CreatesOnlyDescendants) {
  EXPECT_EQ(type_of(*create<Tool>("Hammer").value()).name(), "Hammer");
  EXPECT_TRUE(fails(create<Hammer>("Tool"), ErrorCode::unknown_class, {"Tool", "Hammer"}));
  register_classes<Joint>();
  register_classes<Joint, Hammer>();
  Object joint = create_object("Joint").value();
  joint.as<Joint>()->angle = 2;
  EXPECT_EQ(Object(joint).as<Joint>()->angle, 2);
  EXPECT_EQ(joint.as<Tool>(), nullptr);
}

TEST(Registry, APrivateOneKnowsOnlyItsOwn) {
  Registry registry;
  EXPECT_TRUE(fails(create<Tool>("Hammer", registry), ErrorCode::unknown_class));
  registry.add<Hammer>();
  EXPECT_EQ(registry.find("Hammer.").error().message(),
            R"("Hammer." is not a registered class; did you mean "Hammer"? Known: Hammer)");
  EXPECT_TRUE(succeeds(from_json<ToolPointer>(R"({"Type":"Hammer","Body":{}})", {.registry = &registry})));
}

TEST(Registry, ASharedNameIsAnErrorThatNamesBoth) {
  EXPECT_TRUE(fails(create<Tool>("Twin"), ErrorCode::ambiguous, {"north::Twin", "south::Twin"}));
  EXPECT_TRUE(fails(to_json(ToolPointer(new north::Twin)), ErrorCode::ambiguous, {"north::Twin", "south::Twin"}));
}

template <int>
struct Numbered {};

TEST(Registry, GrowsWhileOtherThreadsUseIt) {
  const std::string text = R"({"Type":"Hammer","Body":{"label":"","weight":2}})";
  const auto use = [&] {
    for (int i = 0; i < 200; ++i) EXPECT_EQ(reread<ToolPointer>(text), text);
  };
  const std::jthread first(use), second(use);
  register_classes<Machine, Numbered<1>, Numbered<2>, Numbered<3>>();
}

}  // namespace
}  // namespace waybill::test
