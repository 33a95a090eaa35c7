// Unreal's headers as schemas.
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <waybill/json.hpp>
#include <waybill/schema/schema.hpp>
#include <waybill/unreal.hpp>
#include <waybill/unreal/headers.hpp>

#include "support/files.hpp"
#include "support/results.hpp"
#include "text/text.hpp"
#include "unreal/headers/project.hpp"

namespace waybill::test {
namespace {

const std::filesystem::path source = UNREAL_SOURCE;

struct Scanned {
  Value definitions;
  std::string warnings;
};

Scanned scanned(std::string_view header) {
  unreal::Declarations declarations;
  unreal::scan_header(header, "A.h", declarations);
  const Value schema = unreal::schema_of_declarations(declarations);
  Registry registry;
  std::vector<Error> of_loading;
  EXPECT_TRUE(succeeds(classes_from_value(schema, {.registry = &registry, .warnings = &of_loading}))) << header;
  std::string warnings;
  for (const Error& warning : declarations.warnings.take()) warnings += warning.message() + "\n";
  return {schema["$defs"], warnings};
}

/// The default of the property V, or "none".
std::string default_in(std::string_view members, std::string_view macro = "USTRUCT") {
  const Scanned found =
      scanned(concat("UENUM() enum class EGear : uint8 { Park, Drive = 4 };",
                     "USTRUCT() struct FPart { UPROPERTY() int32 N = 1; };", macro, "() struct FA { ", members, " };"));
  const Value& property = found.definitions["A"]["properties"]["V"];
  if (!property.is_object()) return "left out: " + found.warnings;
  return property.contains("default") ? *to_json(property["default"]) : "none";
}

using Table = std::initializer_list<std::pair<std::string_view, std::string_view>>;

TEST(UnrealHeaders, GiveClassesThatReadWhatThePluginWrites) {
  Registry registry;
  std::vector<Error> warnings;
  ASSERT_TRUE(succeeds(load_classes(source, {.registry = &registry, .warnings = &warnings})));
  ASSERT_EQ(warnings.size(), 2U);
  EXPECT_TRUE(says(warnings[0], ErrorCode::schema, {"Orders.h:15: UOrder::Done is left out", "is a delegate"}));
  EXPECT_TRUE(
      says(warnings[1], ErrorCode::schema, {"Orders.h:32: UMove::Agent passes through", "FNavAgentProperties"}));

  const auto rewritten = [&](std::string_view text) {
    const Result<Object> read = from_json<Object>(text, {.refuse_unknown_keys = true, .registry = &registry});
    return read ? *to_json(*read, {.envelope = Envelope::always}) : read.error().message();
  };
  EXPECT_EQ(rewritten(R"({"Type":"Move","Body":{"Agent":{"radius":[1,null]}}})"),
            R"({"Type":"Move","Body":{"Id":0,"Issuer":"None","Path":[],"Agent":{"radius":[1,null]},)"
            R"("Note":"say \"go\"é"}})");
  EXPECT_EQ(rewritten(R"({"Type":"Planner","Body":{"bHidden":true,"Orders":[null,{"Type":"Order","Body":{"Id":2}}]}})"),
            R"({"Type":"Planner","Body":{"Orders":[null,{"Type":"Order","Body":{"Id":2,"Issuer":"None"}}],)"
            R"("Lanes":[1,2,0],"bHidden":true}})");
  EXPECT_EQ(rewritten(R"x({"Type":"WeaponRow","Body":{"Name":"Rifle","mode":4,"spread":{"(X=3,Y=4)":7},)x"
                      R"("mesh":"/Script/Engine.StaticMesh'/Game/Rifle.Rifle'"}})"),
            R"({"Type":"WeaponRow","Body":{"Name":"Rifle","Title":"","Mode":"Auto","Slot":"Back","Range":1500,)"
            R"("Magazine":30,"bSilent":true,"Muzzle":{"x":40,"y":0,"z":8},"Tracer":{"b":0,"g":128,"r":255,"a":255},)"
            R"x("Mesh":"/Script/Engine.StaticMesh'/Game/Rifle.Rifle'","Spread":{"(X=3,Y=4)":7},)x"
            R"("Padding":{"Left":0,"Top":0,"Right":0,"Bottom":0}}})");
}

TEST(UnrealHeaders, KeepTheirComments) {
  const Value found = scanned(contents_of(source / "Public/Weapons.h")).definitions;
  EXPECT_EQ(found["EFireMode"]["description"], "How a weapon fires.");
  EXPECT_EQ(found["WeaponRow"]["description"], "One row of the weapons' table.");
  EXPECT_EQ(found["WeaponRow"]["properties"]["Title"]["description"], "Shown in the shop.");
  EXPECT_EQ(found["WeaponRow"]["properties"]["Range"]["description"], "In centimetres.");
  EXPECT_FALSE(found["WeaponRow"]["properties"]["Magazine"].contains("description"));
  EXPECT_EQ(found["ESlot"]["x-values"], Value::object({{"Hand", 1}, {"Back", 2}, {"Both", 3}}));
  EXPECT_EQ(scanned("// caf\xE9\n// two\nUSTRUCT() struct FA {};").definitions["A"]["description"], "caf\uFFFD\ntwo");
}

TEST(UnrealHeaders, ReadTheSameHoweverTheyWereSaved) {
  const std::string clean = contents_of(source / "Public/Weapons.h") + contents_of(source / "Public/Orders.h");
  std::string windows;
  for (const char c : clean) windows += c == '\n' ? "\r\n" : std::string(1, c);
  std::string little;
  std::string big;
  for (const char c : windows) little += {c, '\0'}, big += {'\0', c};
  const Scanned expected = scanned(clean);
  for (const std::string& saved : {windows, "\xEF\xBB\xBF" + windows, little, "\xFF\xFE" + little, "\xFE\xFF" + big}) {
    const Scanned found = scanned(saved);
    EXPECT_EQ(found.definitions, expected.definitions);
    EXPECT_EQ(found.warnings, expected.warnings);
  }
}

TEST(UnrealHeaders, GiveTheDefaultsThatTheyShow) {
  for (const auto& [member, expected] : Table{
           {"int32 V = -(0x10 + 010 + 0b1) * 1'000;", "-25000"},
           {"uint64 V = 18446744073709551615ULL;", "18446744073709551615"},
           {"unsigned int V{7u / 2};", "3"},
           {"int32 V{};", "0"},
           {"float V = .1f;", "0.1"},
           {"double V = 0.1f;", "0.10000000149011612"},
           {"float V = 1 / 4.;", "0.25"},
           {"float V = 1 / 4;", "0"},
           {"bool V{false};", "false"},
           {"FString V{\"a;b\"};", R"("a;b")"},
           {"FString V = FString(TEXT(\"\\x41\\101\\t\"));", R"("AA\t")"},
           {"FString V = R\"x(a\"\\)x\";", R"("a\"\\")"},
           {"FName V = NAME_None;", R"("None")"},
           {"FText V = NSLOCTEXT(\"M\", \"K\", \"Go\");", R"x("NSLOCTEXT(\"M\", \"K\", \"Go\")")x"},
           {"EGear V = static_cast<EGear>(4);", R"("Drive")"},
           {"TEnumAsByte<EAxis::Type> V = EAxis::Z;", R"("Z")"},
           {"FRotator V = FRotator(10, 20, 30);", R"({"pitch":10,"yaw":20,"roll":30})"},
           {"FVector V = FVector::UpVector;", R"({"x":0,"y":0,"z":1})"},
           {"FQuat V = FQuat::Identity;", R"({"x":0,"y":0,"z":0,"w":1})"},
           {"FKey V = EKeys::SpaceBar;", R"("SpaceBar")"},
           {"FDateTime V;", R"("0001-01-01T00:00:00Z")"},
           {"TArray<int32> V = {1, 2};", "[1,2]"},
           {"int32 V[3] = {1, 2};", "[1,2,0]"},
           {"TMap<int32, FString> V{{1, \"a\"}};", R"({"1":"a"})"},
           {"FPart V; FA() { V.N = 5; }", R"({"N":5})"},
           {"TArray<FPart> V; FA() { V.SetNum(2); V[1].N = 5; }", R"([{},{"N":5}])"},
           {"int32 V = 1; FA(const FObjectInitializer& O) : Super(O), V(2) {}", "2"},
           {"int32 V = 1; FA(); ~FA() { V = 3; }", "1"},
       }) {
    EXPECT_EQ(default_in(concat("UPROPERTY() ", member)), expected) << member;
  }
  EXPECT_EQ(default_in("UPROPERTY() int32 V;", "UCLASS"), "0");
}

TEST(UnrealHeaders, InventNoDefault) {
  for (const std::string_view member : {"int32 V;",
                                        "FVector V;",
                                        "int32 V = Limit;",
                                        "int32 V = FMath::Rand();",
                                        "int32 V = 1 ? 2 : 3;",
                                        "int32 V = 1 / 0;",
                                        "uint8 V = 256;",
                                        "int32 V = 1.5;",
                                        "int64 V = 1 << 70;",
                                        "float V = 1e39;",
                                        "FString V = Prefix + TEXT(\"a\");",
                                        "EGear V = DefaultGear;",
                                        "FPart V = FPart(3);",
                                        "FVector V = FVector::UpVector * 2;",
                                        "FColor V = FColor::MakeRandomColor();",
                                        "TArray<int32> V = {1, N};",
                                        "FString V; FA();",
                                        "FString V; GENERATED_UCLASS_BODY()",
                                        "FString V; FA() { Reset(); }",
                                        "int32 V = 1; FA() { if (Fast) V = 2; }",
                                        "int32 V = 1; FA() : V(Pick()) {}",
                                        "int32 V = 1; FA() { V += 2; }",
                                        "int32 V = 1; FA(int32 N = 4) : V(N) {}",
                                        "TOptional<int32> V;"}) {
    EXPECT_EQ(default_in(concat("UPROPERTY() ", member)), "none") << member;
  }
}

TEST(UnrealHeaders, NameWhatTheyLeaveOutAndKeepTheRest) {
  for (const auto& [middle, warning] : Table{
           {"UPROPERTY(BlueprintAssignable) FOnHit Hit;", "A.h:2: UA::Hit is left out, since FOnHit is a delegate"},
           {"UPROPERTY() float* Raw;", "A.h:2: UA::Raw is left out, since float* does not point to an object"},
           {"UPROPERTY() int32 X, Y;", "A.h:2: UA::X is left out, since its declaration could not be read"},
           {"UPROPERTY() TArray<int32 Open;", "A.h:2: a property of UA is left out"},
           {"UPROPERTY() int32 NoEnd", "A.h:2: UA::NoEnd is left out"},
           {"UPROPERTY() bool first;", "A.h:2: UA::first is left out, since UA has that name already"},
           {"struct FInner { UPROPERTY() int32 X; };", "A.h:2: this UPROPERTY is inside other brackets"},
           {"#if FAST\n#else\nUPROPERTY() int32 X;\n#endif", "A.h:4: this UPROPERTY is left out"},
       }) {
    const Scanned found =
        scanned(concat("UCLASS() class UA { UPROPERTY() int32 First;\n", middle, "\nUPROPERTY() int32 Last; };"));
    EXPECT_TRUE(found.warnings.starts_with(warning)) << found.warnings;
    const Value& properties = found.definitions["A"]["properties"];
    EXPECT_TRUE(properties.size() == 2 && properties.contains("First") && properties.contains("Last")) << middle;
  }
  for (const auto& [header, warning] : Table{
           {"USTRUCT() struct FA { UPROPERTY() int32 X;\nUSTRUCT() struct FB {};", "A.h:1: FA has no closing brace"},
           {"USTRUCT() struct FA {};\nUSTRUCT() struct FA {};", "A.h:2: this FA is left out, since A.h:1 declares"},
           {"USTRUCT() struct FA : FB {}; USTRUCT() struct FB : FA {};", "A.h:1: FA is read without its base"},
           {"USTRUCT() struct FA {}; UENUM() enum E { X = Limit, Y };", "A.h:1: E takes only names"},
           {"USTRUCT() struct FA {}; UENUM() enum E { X,", "A.h:1: no whole enum follows"},
       }) {
    const Scanned found = scanned(header);
    EXPECT_TRUE(found.warnings.starts_with(warning) && found.definitions.contains("A")) << found.warnings;
  }
}

TEST(UnrealHeaders, GiveClassesTheEnginesNames) {
  const Value found = scanned(
                          "USTRUCT() struct FHit {}; UCLASS() class UHit {}; UCLASS() class AROS2Node {};"
                          "UCLASS() class UATeam {};")
                          .definitions;
  EXPECT_TRUE(found.contains("Hit") && found.contains("FHit") && found.contains("ROS2Node"));
  EXPECT_EQ(found["ATeam"]["x-unreal-name"], "ATeam");
}

TEST(UnrealHeaders, KeepAClassThatAddsNothingToItsBaseInTheEngine) {
  const Scanned found =
      scanned("UCLASS() class ADoor : public AActor {}; UCLASS() class UKey { UPROPERTY() ADoor* Opens; };");
  EXPECT_EQ(found.definitions["Key"]["properties"]["Opens"]["x-class"], "Door");
}

TEST(UnrealHeaders, AreFoundUnderAFolderButNotAmongItsBuildFiles) {
  const Scratch folder;
  EXPECT_TRUE(fails(unreal::schema_from_headers({folder.path()}), ErrorCode::schema, {"no USTRUCT, UCLASS or UENUM"}));
  EXPECT_TRUE(fails(unreal::schema_from_headers({folder / "Absent.h"}), ErrorCode::io, {"Absent.h"}));
  for (const std::string name : {"Public", "Intermediate"}) {
    std::filesystem::create_directory(folder / name);
    put_contents(folder / name / "A.h", "USTRUCT() struct F" + name + " {};");
  }
  std::vector<Error> warnings;
  const Value schema = unreal::schema_from_headers({folder.path(), folder / "Public/A.h"}, {&warnings}).value();
  EXPECT_TRUE(schema["$defs"].size() == 1 && schema["$defs"].contains("Public") && warnings.empty());
}

TEST(UnrealHeaders, SurviveDeepNestingAndACutAnywhere) {
  for (const std::string_view opening : {"(", "{", "-", "1+", "F(", "TArray<"}) {
    std::string deep;
    for (int i = 0; i < 20'000; ++i) deep += opening;
    const std::string closing(20'000, opening == "{" ? '}' : ')');
    EXPECT_EQ(default_in(concat("UPROPERTY() int32 V = ", deep, "1", closing, ";")), "none");
    EXPECT_TRUE(default_in(concat("UPROPERTY() ", deep, " V;")).starts_with("left out"));
  }
  const std::string whole = contents_of(source / "Public/Weapons.h");
  for (std::size_t cut = 0; cut < whole.size(); cut += 7) scanned(whole.substr(0, cut));
}

struct Placed {
  unreal::Transform At;
  unreal::Color Tint{1, 2, 3};
  std::vector<unreal::Text> Lines;
  unreal::ObjectPath Mesh;
};

TEST(UnrealSchemas, KeepUnrealsTypesByName) {
  Registry registry;
  ASSERT_TRUE(succeeds(classes_from_value(schema_of<Placed>(), {.registry = &registry, .strict = true})));
  const std::span<const Field> fields = registry.find("Placed").value()->fields();
  EXPECT_EQ(&fields[0].type(), &type_of<unreal::Transform>());
  EXPECT_EQ(&fields[1].type(), &type_of<unreal::Color>());
  EXPECT_EQ(fields[2].type().element(), &type_of<unreal::Text>());
  EXPECT_EQ(&fields[3].type(), &type_of<unreal::ObjectPath>());
  const Object made = from_json<Object>(R"({"Type":"Placed","Body":{}})", {.registry = &registry}).value();
  EXPECT_EQ(get_field<unreal::Color>(made, "Tint").value(), Placed().Tint);
}

}  // namespace
}  // namespace waybill::test
