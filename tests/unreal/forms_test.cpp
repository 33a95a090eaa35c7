// Unreal's types, the forms that it writes, and the dialect that it reads.
#include <chrono>
#include <cmath>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include <gtest/gtest.h>

#include <waybill/unreal.hpp>

#include "codec/message.hpp"
#include "json/reading.hpp"
#include "support/results.hpp"

namespace waybill::test {
namespace {

using namespace std::chrono_literals;
using namespace unreal;

enum class Stance { Stand, Crouch };
enum class Access { Read = 1, Write = 2 };
WAYBILL_FLAGS(Access, Read, Write);

struct Item {
  std::string Name;
  int Count = 1;
};

struct Loadout {
  Stance Pose = Stance::Stand;
  bool bReady = false;
  Text Title;
  Color Tint;
  std::optional<Vector2D> Aim;
  std::vector<Item> Items;
  std::map<int, std::string> Slots;
};

struct Stats {
  int PlayerID = 0;
  int ID = 0;
  int GPUIndex = 0;
  bool bIsAlive = true;
  float Health = 0;

  static void waybill_options(ClassOptions<Stats>& options) {
    options.member(&Stats::Health).unreal_key("Health_2_9F0C1B2A4D3E5F60718293A4B5C6D7E8");
  }
};

struct Pawn {
  virtual ~Pawn() = default;
  std::shared_ptr<Pawn> Target;
  WAYBILL_CLASS(Pawn, (), Target);
};

struct Drone : Pawn {
  Item Cargo;
  static void waybill_options(ClassOptions<Drone>& options) { options.unreal_name("BP_Drone_C"); }
  WAYBILL_CLASS(Drone, (Pawn), Cargo);
};

struct Marker {
  Guid Id{1, 2, 3, 4};
};

template <class T>
std::string for_unreal(const T& object, WriteOptions options = {}) {
  options.dialect = Dialect::unreal;
  return text_or_message(to_json(object, options));
}

TEST(UnrealTypes, AreWrittenAsTheConverterWritesThem) {
  EXPECT_EQ(for_unreal(Vector{1, 2, 3.5}), R"({"x":1,"y":2,"z":3.5})");
  EXPECT_EQ(for_unreal(Vector2D{1, 2}), R"({"x":1,"y":2})");
  EXPECT_EQ(for_unreal(Rotator{1, 2, 3}), R"({"pitch":1,"yaw":2,"roll":3})");
  EXPECT_EQ(for_unreal(Transform()), R"({"rotation":{"x":0,"y":0,"z":0,"w":1},"translation":{"x":0,"y":0,"z":0},)"
                                     R"("scale3D":{"x":1,"y":1,"z":1}})");
  EXPECT_EQ(for_unreal(Color{255, 128, 0}), R"({"b":0,"g":128,"r":255,"a":255})");
  EXPECT_EQ(for_unreal(LinearColor{0.1F, 0, 2}), R"({"r":0.1,"g":0,"b":2,"a":1})");
  EXPECT_EQ(for_unreal(Guid{0xD3B60030, 1, 0xAB, 0xFFFFFFFF}), R"("D3B6003000000001000000ABFFFFFFFF")");
  EXPECT_EQ(for_unreal(DateTime(std::chrono::sys_days(2020y / 1 / 2) + 3h + 500ms)), R"("2020-01-02T03:00:00.500Z")");
  EXPECT_EQ(for_unreal(Timespan(26h + 3min + 4500ms)), R"("+00000001.02:03:04.500000000")");
  EXPECT_EQ(for_unreal(Text{"Apply"}), R"("Apply")");
}

TEST(UnrealTypes, AColourIsAlsoReadFromHexadecimal) {
  expect_all_read_as(
      read_as<Color>, R"({"b":0,"g":136,"r":255,"a":255})",
      {R"("#FF8800")", R"("ff8800ff")", R"("#F80")", R"x("(B=0,G=136,R=255,A=255)")x", R"({"R":255,"G":136})"});
  const LinearColor linear = from_json<LinearColor>(R"("#FF800A33")").value();
  EXPECT_EQ(linear.r, 1);
  EXPECT_NEAR(linear.g, 0.2158605, 1e-7);
  EXPECT_NEAR(linear.b, 0.0030353, 1e-7);
  EXPECT_EQ(linear.a, 0.2F);
  expect_refusals(read_as<Color>, {{R"("red")", "write it like #FF8000"}, {R"("#FF80")", "is not a Color"}});
  expect_refusals(read_as<Quat>, {{R"("#FF8800")", "expected an object (Quat)"}});
}

TEST(UnrealTypes, AGuidIsAlsoReadWithHyphensAndFromItsParts) {
  expect_all_read_as(
      read_as<Guid>, R"("D3B6003044F0EC3A430C03B963F09C88")",
      {R"("d3b6003044f0ec3a430c03b963f09c88")", R"("{D3B60030-44F0-EC3A-430C-03B963F09C88}")",
       R"("D3B60030-44F0EC3A-430C03B9-63F09C88")", R"({"a":-743047120,"b":1156639802,"c":1124860857,"d":1676713096})",
       R"({"D":1676713096,"A":3551920176,"B":1156639802,"C":1124860857})"});
  expect_refusals(read_as<Marker>, {{R"({"Id":"D3B60030"})", R"(1:7: Id: "D3B60030" is not a Guid)"},
                                    {R"({"Id":"D3B6003044F0EC3A430C03B963F09C880"})", "32 hexadecimal digits"},
                                    {R"({"Id":{"a":1,"b":2,"c":3}})", "the keys a, b, c and d"},
                                    {R"({"Id":{"a":1,"b":2,"c":3,"d":4,"e":5}})", "and no other"},
                                    {R"({"Id":{"a":1,"b":2.5,"c":3,"d":4}})", "Id.b: "}});
  EXPECT_EQ(read_as<Marker>(R"({"Id":null})"), R"({"Id":"00000001000000020000000300000004"})");
  EXPECT_EQ((std::unordered_set<Guid>{{1, 2, 3, 4}, {1, 2, 3, 4}, {}}).size(), 2);
}

TEST(UnrealTypes, TimesCoverUnrealsWholeRange) {
  expect_readings(read_as<DateTime>, {{R"("2020.01.02-03.04.05")", R"("2020-01-02T03:04:05Z")"},
                                      {R"("2020.01.02-03.04.05.678")", R"("2020-01-02T03:04:05.678Z")"},
                                      {R"("0001.01.01-00.00.00")", R"("0001-01-01T00:00:00Z")"},
                                      {R"("max")", R"("9999-12-31T23:59:59.999999900Z")"}});
  for (const Timespan span : {Timespan(), Timespan(-1), Timespan(Ticks::min()), Timespan(Ticks::max())}) {
    EXPECT_EQ(from_json<Timespan>(*to_json(span), {.strict = true})->count(), span.count());
  }
  EXPECT_TRUE(from_json<Timespan>(R"("-01:30:00.000")").value() == -90min);
  expect_refusals(read_as<Timespan>, {{R"("00:00:00.000000001")", "steps of 100 ns"}, {R"("1:30")", "hh:mm:ss"}});
}

TEST(UnrealTypes, ATextIsReadFromItsMacrosAndFromCultures) {
  expect_all_read_as(
      read_as<Text>, R"x("Say \"é\" (1, 2)\n")x",
      {R"x({"fr":"Dire","en-GB":"Utter","en":"Say \"é\" (1, 2)\n"})x", R"x({"ja":"Say \"é\" (1, 2)\n","fr":""})x"});
  const Text named = from_json<Text>(R"x("NSLOCTEXT(\"Menu\",\"K1\",\"Apply\")")x").value();
  EXPECT_EQ(named.name_space + " " + named.key + " " + named.text, "Menu K1 Apply");
  EXPECT_EQ(from_json<Text>(R"({"en":"Apply","fr":"Appliquer"})")->cultures.at(1).second, "Appliquer");
  expect_refusals(read_as<Text>,
                  {{R"x("NSLOCTEXT(\"a\", \"b\")")x", "takes 3 strings"}, {R"({"Source":"a"})", "is not a culture"}});
  for (const char* text : {R"x(INVTEXT("a\n"))x", "NSLOCTEXT(", R"x(LOCTABLE("/Game/T", "K"))x", "LOCTABLE(", ""}) {
    EXPECT_EQ(from_json<Text>(*to_json(Text{text}))->text, text);
  }
}

TEST(UnrealTypes, ATextKeepsItsKeyThroughLoadingAndSaving) {
  expect_all_read_as(read_as<Text>, R"x("NSLOCTEXT(\"Menu\", \"K7\", \"Say \\\"é\\\"\\n\")")x",
                     {R"x("NSLOCTEXT( \"Menu\",\"K7\", \"Say \\\"\\u00e9\\\"\\n\" )")x",
                      R"({"Namespace":"Menu","Key":"K7","SourceString":"Say \"é\"\n"})",
                      R"({"sourceString":"Say \"é\"\n","key":"K7","namespace":"Menu","LocalizedString":"Dire"})"});
  expect_readings(read_as<Text>, {{R"x("INVTEXT(\"Quit\")")x", R"x("INVTEXT(\"Quit\")")x"}});
  expect_refusals(read_as<Text>, {{R"({"SourceString":"a","Flags":1})", R"(and not "Flags")"}});
}

TEST(UnrealTypes, NamesPathsAndWholeNumbersKeepUnrealsForms) {
  EXPECT_EQ(read_as<IntPoint>(R"x("(X=3,Y=-4)")x"), R"({"x":3,"y":-4})");
  EXPECT_EQ(read_as<IntVector>(R"({"X":1,"Y":2,"Z":3})"), R"({"x":1,"y":2,"z":3})");
  EXPECT_EQ(read_as<Vector4>(R"({"x":0.5})"), R"({"x":0.5,"y":0,"z":0,"w":1})");
  EXPECT_EQ(from_json<Matrix>(R"({"WPlane":{"X":5,"Y":0,"Z":0,"W":1}})")->wPlane.x, 5);
  expect_all_read_as(read_as<GameplayTag>, R"({"tagName":"Weapon.Rifle"})",
                     {R"({"TagName":"Weapon.Rifle"})", R"x("(TagName=\"Weapon.Rifle\")")x"});
  expect_all_read_as(read_as<Key>, R"("SpaceBar")", {R"("SpaceBar")", R"({"KeyName":"SpaceBar"})"});
  expect_all_read_as(read_as<ObjectPath>, R"("/Game/Hall.Hall:Door")",
                     {R"("/Game/Hall.Hall:Door")", R"({"AssetPathName":"/Game/Hall.Hall","SubPathString":"Door"})",
                      R"({"assetPath":{"packageName":"/Game/Hall","assetName":"Hall"},"subPathString":"Door"})"});
  EXPECT_EQ(from_json<ObjectPath>(R"("None")")->path, "");
  EXPECT_EQ(*to_json(ObjectPath()), R"("None")");
  expect_refusals(read_as<ObjectPath>, {{R"({"Health":3})", "read it into a pointer or a Value"}});
}

TEST(StructText, GivesAnyStructItsFields) {
  expect_all_read_as(read_as<Vector>, R"({"x":1,"y":-2.5,"z":0})",
                     {R"x("(X=1.000000,Y=-2.500000,Z=0.000000)")x", R"x(" ( y = -2.5 , x = +1 , ) ")x",
                      R"("X=1.000 Y=-2.500 Z=0.000")"});
  EXPECT_EQ(read_as<Rotator>(R"("P=1.0 Y=2.0 R=3.0")"), R"({"pitch":1,"yaw":2,"roll":3})");
  EXPECT_EQ(from_json<Transform>(R"x("(Rotation=(X=0,Y=0,Z=1,W=0),Scale3D=(X=2))")x").value(),
            (Transform{{0, 0, 1, 0}, {}, {2, 1, 1}}));
  const std::string text =
      R"x((Pose_4_9F0C1B2A4D3E5F60718293A4B5C6D7E8=EStance::Crouch,bReady=True,Title=NSLOCTEXT("a", "b", "Hi, :)"),)x"
      R"x(Tint=#F80,Aim=(X=1),Items=((Name="a\"=(,",Count=2.000),(),(Name=12)),Slots=((3, "c"),(4,None))))x";
  EXPECT_EQ(read_as<Loadout>(*to_json(text)),
            R"x({"Pose":"Crouch","bReady":true,"Title":"NSLOCTEXT(\"a\", \"b\", \"Hi, :)\")",)x"
            R"x("Tint":{"b":0,"g":136,"r":255,"a":255},)x"
            R"x("Aim":{"x":1,"y":0},"Items":[{"Name":"a\"=(,","Count":2},{"Name":"","Count":1},)x"
            R"x({"Name":"12","Count":1}],"Slots":{"3":"c","4":"None"}})x");
  EXPECT_EQ(read_as<Loadout>(R"x("(Items=,Slots=(),Aim=None)")x"), *to_json(Loadout()));
}

TEST(StructText, FaultsAndWarningsPointIntoIt) {
  expect_readings(
      read_as<Loadout>,
      {{R"x({"Items":["(Count=1.5)"]})x", "1:11: Items[0].Count: 1.5 is not a whole number, which int32 needs"},
       {R"x({"Aim":"(X=1"})x", R"x(1:8: Aim: "(X=1" is not a Vector2D: expected ',' or ')' at its end)x"},
       {R"({"Aim":"left"})", R"(1:8: Aim: expected an object (Vector2D), found "left")"}});
  expect_refusals(read_as<Vector>, {{R"x("(X=1,5,Y=2)")x", "expected '='"},
                                    {R"("X=1,234.500 Y=2.000 Z=3.000")", "decimals or thousands"},
                                    {R"x("(1,2,3)")x", "expected '='"},
                                    {R"x("(X[0]=1)")x", "expected '='"},
                                    {R"x("(X=1) Y=2")x", "expected nothing more"},
                                    {R"x("(X=\"1)")x", "never closed"},
                                    {R"("a=b")", "none of its keys"}});
  std::vector<Error> warnings;
  EXPECT_EQ(read_as<Item>(R"x("(Cuont=(A=1,B=\")\"),Name=a)")x", {.warnings = &warnings}), R"({"Name":"a","Count":1})");
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_EQ(warnings[0].message(), R"(1:1: Cuont: Item has no field "Cuont"; did you mean "Count"?)");
}

TEST(UnrealForms, KeysAreReadThroughTheConvertersCasingAndBlueprintSuffixes) {
  expect_all_read_as(read_as<Stats>, R"({"PlayerID":1,"ID":2,"GPUIndex":3,"bIsAlive":false,"Health":4})",
                     {R"({"playerId":1,"iD":2,"gPUIndex":3,"bIsAlive":false,"health":4})",
                      R"({"Player ID_12_00112233445566778899AABBCCDDEEFF":1,"ID":2,"GPUIndex":3,"bIsAlive":false,)"
                      R"("health_7_0123456789ABCDEF0123456789ABCDEF":4})"});
}

TEST(UnrealForms, AClassIsNamedByItsPathOrByClassName) {
  expect_all_read_as(read_as<std::unique_ptr<Pawn>>,
                     R"({"Type":"Drone","Body":{"Target":null,"Cargo":{"Name":"a","Count":1}}})",
                     {R"({"Type":"Drone_C","Body":{"Cargo":{"name":"a"},"Target":"None"}})",
                      R"({"Type":" drone ","Body":{"Cargo":{"name":"a"}}})",
                      R"({"Type":"/Game/Dir/BP_Drone.BP_Drone_C","Body":{"Cargo":{"name":"a"}}})",
                      R"({"Type":"Class'\"/Script/Game.Drone\"'","Body":{"Cargo":{"name":"a"}}})",
                      R"({"_ClassName":"/Script/CoreUObject.Class'/Script/Game.Drone'","cargo":{"name":"a"}})",
                      R"({"Cargo":{"name":"a"},"_ClassName":"/Script/Game.Drone"})"});
  expect_refusals(read_as<Pawn>, {{R"({"_ClassName":"Drone"})", "would lose its own fields"},
                                  {R"({"Target":null,"_ClassName":"Drone"})", "would lose its own fields"},
                                  {R"({"Target":{"_ClassName":"/Script/Game.Dorne"}})", R"(did you mean "Drone"?)"}});
  std::vector<Error> warnings;
  EXPECT_TRUE(succeeds(from_json<Pawn>(R"({"_ClassName":"Pawn","UberGraphFrame":{}})", {.warnings = &warnings})));
  EXPECT_TRUE(warnings.empty());
}

TEST(UnrealDialect, RespellsTheKeysOfStructsButNotOfObjects) {
  EXPECT_EQ(for_unreal(Stats()),
            R"({"playerId":0,"iD":0,"gPUIndex":0,"bIsAlive":true,"Health_2_9F0C1B2A4D3E5F60718293A4B5C6D7E8":0})");
  EXPECT_EQ(for_unreal(Drone()), R"({"Type":"BP_Drone_C","Body":{"Target":null,"Cargo":{"name":"","count":1}}})");
  const Item item{"é"};
  Buffer message;
  const WriteOptions bare{.envelope = Envelope::never, .dialect = Dialect::unreal};
  ASSERT_TRUE(succeeds(codec::append_message(detail::reference_to(item), message, bare)));
  EXPECT_EQ(message.view(), R"({"Name":"\u00e9","Count":1})");
  EXPECT_EQ(for_unreal(item, {.pretty = true, .line_ending = LineEnding::crlf}),
            "{\r\n\t\"name\": \"é\",\r\n\t\"count\": 1\r\n}");
}

TEST(UnrealDialect, WritesOnlyWhatUnrealReadsExactly) {
  EXPECT_EQ(for_unreal(std::vector{std::byte{1}, std::byte{255}}), "[1,255]");
  EXPECT_EQ(for_unreal(std::vector<std::int64_t>{1LL << 53, (1LL << 53) + 1, -(1LL << 53) - 1}),
            R"([9007199254740992,"9007199254740993","-9007199254740993"])");
  EXPECT_EQ(for_unreal(static_cast<Access>(3)), "3");
  EXPECT_EQ(for_unreal(Transform{.translation = {0, NAN, 0}}),
            "translation.y: Unreal cannot read NaN; send a finite number");
  EXPECT_EQ(for_unreal(DateTime(std::chrono::sys_days(0y / 1 / 1))),
            "Unreal cannot read 0000-01-01T00:00:00Z; its years run from 1 to 9999");
}

TEST(UnrealDialect, WritesASharedObjectInFullAndRefusesACycle) {
  const auto pawn = std::make_shared<Pawn>();
  const std::vector twice{pawn, pawn};
  EXPECT_EQ(for_unreal(twice, {.envelope = Envelope::never}), R"([{"Target":null},{"Target":null}])");
  pawn->Target = pawn;
  EXPECT_TRUE(fails(to_json(twice, {.dialect = Dialect::unreal}), ErrorCode::reference, {"[0].Target: ", "cycle"}));
  pawn->Target.reset();
}

}  // namespace
}  // namespace waybill::test
