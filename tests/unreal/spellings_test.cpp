// What Unreal spells in its own way: maps keyed by structs, class names, booleans, enums and texts.
#include <map>
#include <memory>
#include <unordered_map>

#include <waybill/codec/any_ref.hpp>
#include <waybill/unreal.hpp>

#include "model/both_paths.hpp"

namespace waybill::test {
namespace {

using unreal::GameplayTag;
using unreal::IntPoint;

enum class Gait { Walk, Run };
enum class Phase : std::uint8_t { Idle, Busy = 4 };
WAYBILL_NUMBERED(Phase);

struct Cell {
  std::string label;
  Gait gait = Gait::Walk;
  bool bOpen = false;
  IntPoint at;
  std::vector<int> path;
  unreal::Guid id;

  auto operator<=>(const Cell& other) const = default;
};

struct Runner {
  Gait gait = Gait::Run;
  Phase phase = Phase::Busy;
  std::vector<Gait> plan{Gait::Walk};
};

struct Vitals {
  std::uint8_t bAlive : 1 = 0;
  std::uint32_t Armed : 1 = 1;
  std::uint8_t Level : 3 = 1;
  WAYBILL_CLASS(Vitals, (), bAlive, Armed, Level);
};

struct UPlayerState {
  virtual ~UPlayerState() = default;
  WAYBILL_CLASS(UPlayerState, ());
};

struct FHit : UPlayerState {
  WAYBILL_CLASS(FHit, (UPlayerState));
};

struct UIState : UPlayerState {
  WAYBILL_CLASS(UIState, (UPlayerState));
};

struct AROS2Node : UPlayerState {
  WAYBILL_CLASS(AROS2Node, (UPlayerState));
};

struct Flare : UPlayerState {
  WAYBILL_CLASS(Flare, (UPlayerState));
};

struct Prop {
  unreal::ObjectPath Mesh;
  unreal::Text Caption;
};

constexpr WriteOptions to_unreal{.dialect = Dialect::unreal};

TEST(UnrealSpellings, AMapKeyedByAStructIsAnObjectOfStructText) {
  using Grid = std::map<IntPoint, int>;
  EXPECT_EQ(taken<Grid>(R"x({"(X=3,Y=4)":7,"(Y=-1)":8})x"), R"([[{"x":0,"y":-1},8],[{"x":3,"y":4},7]])");
  EXPECT_EQ(taken<Grid>("{}"), "[]");
  EXPECT_EQ(*to_json(Grid{{{3, 4}, 7}}, to_unreal), R"x({"(X=3,Y=4)":7})x");
  EXPECT_TRUE(is_refused<Grid>(R"x({"(X=3,Y=a)":7})x", ErrorCode::type_mismatch, {"(X=3,Y=a)"}));
  EXPECT_TRUE(is_refused<Grid>(R"x({"(X=3)":"many"})x", ErrorCode::type_mismatch, {"(X=3)"}));
  EXPECT_TRUE(is_refused<Grid>(R"x({"(X=3)":1,"(X=3,Y=0)":2})x", ErrorCode::repeated_key));

  using Tagged = std::unordered_map<GameplayTag, float>;
  const Tagged tagged{{{"Weapon.Rifle"}, 0.5F}};
  EXPECT_EQ(*to_json(tagged, to_unreal), R"x({"(TagName=\"Weapon.Rifle\")":0.5})x");
  EXPECT_EQ(from_json<Tagged>(*to_json(tagged, to_unreal)).value(), tagged);
  EXPECT_EQ(from_json<Tagged>(R"({"Weapon.Rifle":0.5})").value(), tagged);

  const std::map<Cell, int> cells{{{"a\"),", Gait::Run, true, {1, 2}, {5, 6}, {1, 2, 3, 4}}, 1}, {{}, 2}};
  const Value written = to_value(cells, to_unreal).value();
  EXPECT_TRUE(written.contains(R"x((Label="a\"),",Gait=Run,bOpen=True,At=(X=1,Y=2),Path=(5,6),)x"
                               "Id=00000001000000020000000300000004)"));
  EXPECT_TRUE((from_value<std::map<Cell, int>>(written).value() == cells));
}

TEST(UnrealSpellings, AnEnumOrAllEnumsCanBeNumbers) {
  EXPECT_EQ(taken<Runner>(R"({"phase":"Idle","gait":0})"), R"({"gait":"Walk","phase":0,"plan":["Walk"]})");
  EXPECT_EQ(*to_json(Runner(), {.enums = Enums::numbers}), R"({"gait":1,"phase":4,"plan":[0]})");
  EXPECT_EQ(json(to_value(Runner(), {.enums = Enums::numbers}).value()), R"({"gait":1,"phase":4,"plan":[0]})");
}

TEST(UnrealSpellings, ABitFieldOfOneBitIsABoolean) {
  EXPECT_EQ(taken<Vitals>(R"({"bAlive":true,"Armed":false})"), R"({"bAlive":1,"Armed":0,"Level":1})");
  EXPECT_EQ(*to_json(Vitals{1}, to_unreal), R"({"bAlive":true,"armed":1,"level":1})");
  EXPECT_TRUE(is_refused<Vitals>(R"({"Level":true})", ErrorCode::type_mismatch, {"Level"}));
  Vitals kept;
  EXPECT_TRUE(fails(update_from_json(kept, R"({"bAlive":true,"Level":true})"), ErrorCode::type_mismatch));
  EXPECT_EQ(json(kept), json(Vitals()));
}

TEST(UnrealSpellings, AClassHasTheEnginesName) {
  using Pointer = std::unique_ptr<UPlayerState>;
  for (const auto& [given, written] : {std::pair{"PlayerState", "PlayerState"},
                                       {"UPlayerState", "PlayerState"},
                                       {"/Script/Game.Hit", "Hit"},
                                       {"UIState", "UIState"},
                                       {"ROS2Node", "AROS2Node"},
                                       {"Flare", "Flare"}}) {
    const Result<Pointer> read = from_value<Pointer>(Value::object({{"Type", given}, {"Body", Value::object()}}));
    ASSERT_TRUE(succeeds(read));
    EXPECT_EQ(to_value(*read, to_unreal).value()["Type"], written) << given;
  }
  EXPECT_EQ(json(FHit()), R"({"Type":"FHit","Body":{}})");
  EXPECT_TRUE(is_refused<Pointer>(R"({"Type":"Lare","Body":{}})", ErrorCode::unknown_class));
}

TEST(UnrealSpellings, AStructKeepsAPathAndATextsKeyButAMessageHasWhatIsDisplayed) {
  const std::string text = R"x({"mesh":"/Script/Engine.StaticMesh'/Game/A.A'",)x"
                           R"x("caption":"NSLOCTEXT(\"Menu\", \"K7\", \"\\\"Quit\\\"\")"})x";
  Prop prop = from_json<Prop>(text).value();
  EXPECT_EQ(*to_json(prop, to_unreal), text);
  Buffer message;
  EXPECT_EQ(*to_message(AnyRef(prop), message, {.envelope = Envelope::never, .dialect = Dialect::unreal}),
            R"({"Mesh":"/Script/Engine.StaticMesh'/Game/A.A'","Caption":"\"Quit\""})");
}

}  // namespace
}  // namespace waybill::test
