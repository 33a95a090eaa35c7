// Faults that other libraries have had, envelopes, updates, files and the JSON form of each type.
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <forward_list>
#include <limits>
#include <list>
#include <locale>
#include <map>
#include <set>

#include "support/files.hpp"
#include "support/objects.hpp"

namespace {
struct Celsius {
  explicit Celsius(double value) : degrees(value) {}
  double degrees;
  auto operator<=>(const Celsius&) const = default;
};
}  // namespace

template <>
struct waybill::Converter<Celsius> {
  using As = double;
  static As to(const Celsius& value) { return value.degrees; }
  static Result<Celsius> from(As value) {
    if (value < -273.15) return Error("that is below absolute zero");
    return Celsius(value);
  }
};

namespace waybill::test {
namespace {

using namespace std::chrono_literals;

enum class Gear { Drive, Park };
enum class Wheel { Left, Right };

struct Counts {
  std::int32_t Serial = 0;
  std::int64_t Stamp = 0;
};
struct Station {
  int Dock = 0;
  std::string Frame = "map";
  int Heading = 0;
  Gear gear = Gear::Drive;
};

TEST(KnownFaults, IntegersDoNotPassThroughFloats) {
  EXPECT_TRUE(travels_as(Counts{33554435, 9007199254740993}, R"({"Serial":33554435,"Stamp":9007199254740993})"));
}

TEST(KnownFaults, AWholeDecimalIsAnIntegerAndAFractionIsNot) {
  EXPECT_EQ(from_json<Station>(R"({"Dock":7.0})")->Dock, 7);
  const Result<Station> fraction = from_json<Station>(R"({"Dock":7.5})");
  ASSERT_FALSE(fraction);
  EXPECT_EQ(fraction.error().path(), "Dock");
}

TEST(KnownFaults, FloatsHaveNoNoise) {
  struct Amplifier {
    float Gain = 0.3F;
  };
  EXPECT_TRUE(travels_as(Amplifier(), R"({"Gain":0.3})"));
}

TEST(KnownFaults, NonFiniteNumbersAreValidJson) {
  EXPECT_TRUE(travels_as(std::vector<double>{2.5, NAN, INFINITY, -INFINITY}, R"([2.5,"NaN","Infinity","-Infinity"])"));
}

TEST(KnownFaults, EscapesAreReadAndWritten) {
  EXPECT_EQ(from_json<std::string>(R"("\u03a9\u03bc \ud83e\udd16")").value(), "\xCE\xA9\xCE\xBC \xF0\x9F\xA4\x96");
  EXPECT_TRUE(travels_as(std::string({'a', 2, 0, 'b'}), R"("a\u0002\u0000b")"));
}

TEST(KnownFaults, ADefaultIsReplacedAndNotAppendedTo) {
  EXPECT_EQ(from_json<Station>(R"({"Frame":"odom"})")->Frame, "odom");
}

TEST(KnownFaults, MapKeysMayBeEnumsAndIntegers) {
  EXPECT_TRUE(travels_as(std::map<Wheel, int>{{Wheel::Left, 3}, {Wheel::Right, 4}}, R"({"Left":3,"Right":4})"));
  EXPECT_TRUE(travels_as(std::map<int, bool>{{-2, true}}, R"({"-2":true})"));
}

TEST(KnownFaults, AnUnknownEnumeratorGetsASuggestion) {
  EXPECT_EQ(reread<std::vector<Station>>("[{},\n{\"Gear\":\"Prak\"}]"),
            R"(error: 2:9: [1].Gear: "Prak" is not a Gear; did you mean "Park"?)");
}

TEST(KnownFaults, AKeyMayChangeItsCase) { EXPECT_EQ(from_json<Station>(R"({"heading":90})")->Heading, 90); }

struct Joint {
  int Angle = 0;
};
struct Robot {
  std::vector<std::unique_ptr<Joint>> Joints;
};
struct Fleet {
  std::vector<std::shared_ptr<Robot>> Robots;
};

TEST(KnownFaults, ObjectsNestInArraysInObjects) {
  Fleet fleet{{std::make_shared<Robot>()}};
  fleet.Robots[0]->Joints.push_back(std::make_unique<Joint>(Joint{1}));
  fleet.Robots[0]->Joints.emplace_back();
  EXPECT_TRUE(travels_as(fleet, R"({"Robots":[{"Joints":[{"Angle":1},null]}]})"));
  const std::string always = json(fleet, {.envelope = Envelope::always});
  EXPECT_EQ(always, R"({"Type":"Fleet","Body":{"Robots":[{"Type":"Robot","Body":{"Joints":[)"
                    R"({"Type":"Joint","Body":{"Angle":1}},null]}}]}})");
  EXPECT_EQ(reread<Fleet>(always, {.strict = true}), json(fleet));
}

struct Sensor {
  virtual ~Sensor() = default;
  std::string Name;
  WAYBILL_CLASS(Sensor, (), Name);
};
struct Lidar : Sensor {
  float Range = 30;
  WAYBILL_CLASS(Lidar, (Sensor), Range);
};
struct Sonar : Sensor {
  float Range = 5;
  WAYBILL_CLASS(Sonar, (Sensor), Range);
};
struct Forgotten : Lidar {
  int extra = 0;
};
struct Halt {};
using SensorPointer = std::unique_ptr<Sensor>;

TEST(KnownFaults, TheTypeMayFollowTheBody) {
  EXPECT_EQ(reread<SensorPointer>(R"({"Body":{"Range":4},"Type":"Sonar"})"),
            R"({"Type":"Sonar","Body":{"Name":"","Range":4}})");
}

TEST(KnownFaults, AClassMayBeEmpty) {
  register_classes<Halt>();
  EXPECT_NE(from_json<Object>(R"({"Type":"Halt","Body":{}})", {.strict = true})->as<Halt>(), nullptr);
  EXPECT_TRUE(succeeds(from_json<Halt>(R"({"Type":"Halt","Body":{}})", {.strict = true})));
}

TEST(Envelopes, ADerivedObjectIsNeverSliced) {
  const SensorPointer lidar = std::make_unique<Lidar>();
  const std::string text = R"({"Type":"Lidar","Body":{"Name":"","Range":30}})";
  EXPECT_TRUE(travels_as(lidar, text));
  EXPECT_EQ(json(*lidar), text);
  EXPECT_TRUE(fails(to_json(lidar, {.envelope = Envelope::never}), ErrorCode::invalid_argument, {"Lidar"}));
  EXPECT_TRUE(fails(to_json(SensorPointer(new Forgotten)), ErrorCode::unknown_class, {"Forgotten", "WAYBILL_CLASS"}));
  EXPECT_TRUE(fails(from_json<Sensor>(text), ErrorCode::type_mismatch, {"pointer to Sensor"}));
  EXPECT_TRUE(fails(from_json<std::unique_ptr<Sonar>>(text), ErrorCode::unknown_class, {"Lidar", "Sonar"}));
}

TEST(Envelopes, ATypeOutsideOneDoesNotSlice) {
  for (const char* text : {R"({"Type":"Lidar"})", R"({"Name":"a","Type":"Lidar","Range":4})",
                           R"({"Name":"a","Type":"Lidar","Body":{"Range":4}})"}) {
    EXPECT_TRUE(fails(from_json<SensorPointer>(text), ErrorCode::type_mismatch, {R"({"Type":"Lidar","Body":{...}})"}));
  }
  for (const char* text : {R"({"Type":"Sensor","Name":"a"})", R"({"Name":"a","type":"optical"})",
                           R"({"Type":"Sensor","Body":{"Name":"a","Type":"Lidar"}})"}) {
    EXPECT_EQ(reread<SensorPointer>(text), R"({"Type":"Sensor","Body":{"Name":"a"}})");
  }
}

TEST(Envelopes, ARegisteredStrangerIsNotBlamedOnTheLinker) {
  EXPECT_TRUE(fails(create<Sonar>("Lidar"), ErrorCode::unknown_class, {"is registered, but not"}));
}

TEST(Writing, ARawPointerIsNoDocument) {
  Lidar lidar;
  EXPECT_TRUE(fails(to_json(&lidar), ErrorCode::reference, {"to_json(*pointer)"}));
}

/// Its destructor leaves it with no move constructor, and its copy constructor does not compile.
struct Mast {
  virtual ~Mast() = default;
  std::vector<SensorPointer> sensors;
  WAYBILL_CLASS(Mast, (), sensors);
};

TEST(Reading, AClassNeedNotBeMovable) {
  EXPECT_EQ(from_json<Mast>(R"({"sensors":[{"Name":"a"}]})")->sensors.at(0)->Name, "a");
  EXPECT_TRUE(fails(from_json<Mast>(R"({"sensors":[{},7]})"), ErrorCode::type_mismatch, {"sensors[1]"}));
}

struct Note {
  std::optional<int> page;
  UnknownKeys rest;
  static void waybill_options(ClassOptions<Note>& options) { options.member(&Note::page).omit_if_empty(); }
};
struct Rig {
  SensorPointer owned;
  std::shared_ptr<Sensor> shared;
  std::weak_ptr<Sensor> watched;
  Sensor* aimed = nullptr;
  Note note;
  std::map<std::int8_t, int> slots{{-2, 5}, {0, 6}};
};

TEST(Paths, HandOverAPointerToASubclassWithoutCopying) {
  Rig rig;
  const auto sonar = std::make_shared<Sonar>();
  EXPECT_TRUE(succeeds(set_field(rig, "shared", sonar)) && rig.shared == sonar);
  EXPECT_TRUE(succeeds(set_field(rig, "watched", sonar)) && rig.watched.lock() == sonar);
  EXPECT_TRUE(succeeds(set_field(rig, "aimed", sonar.get())) && rig.aimed == sonar.get());
  auto lidar = std::make_unique<Lidar>();
  const Lidar* address = lidar.get();
  EXPECT_TRUE(succeeds(set_field(rig, "owned", std::move(lidar))) && rig.owned.get() == address);
  EXPECT_EQ(get_field<const Lidar*>(rig, "owned").value(), address);
  EXPECT_FALSE(get_field<Sonar*>(rig, "owned"));
  EXPECT_FALSE(set_field(rig, "aimed", std::make_unique<Lidar>()));
  EXPECT_FALSE(set_field(rig, "aimed", std::make_shared<Lidar>()));
  EXPECT_EQ(rig.aimed, sonar.get());
}

TEST(Paths, SettingAStructLeavesNothingOfTheOldOne) {
  Rig rig;
  rig.note = from_json<Note>(R"({"page":4,"colour":"red"})").value();
  const Note blank;
  EXPECT_TRUE(succeeds(set_field(rig, "note", blank)));
  EXPECT_EQ(json(rig.note), "{}");
}

TEST(Reading, ARepeatedKeyLeavesNothingOfItsFirstStruct) {
  const Rig rig = from_json<Rig>(R"({"note":{"page":1,"a":1},"note":{"b":2}})").value();
  EXPECT_EQ(json(rig.note), R"({"b":2})");
}

TEST(Reading, ACatchAllKeepsAnIdOrClassNameThatIsNotOurs) {
  const std::string text = R"({"page":1,"$id":"urn:x","_ClassName":"Other"})";
  EXPECT_EQ(reread<Note>(text), text);
  EXPECT_EQ(reread<Note>(R"({"$id":"1","_ClassName":"Note"})"), "{}");
}

struct Job {
  std::optional<int> timeout = 30;
  std::optional<int> owner;
  static void waybill_options(ClassOptions<Job>& options) {
    options.member(&Job::timeout).omit_if_empty();
    options.member(&Job::owner).omit_if_empty();
  }
};

TEST(Writing, OmitsAnEmptyMemberOnlyIfItsDefaultIsEmptyToo) {
  EXPECT_TRUE(travels_as(Job{std::nullopt, std::nullopt}, R"({"timeout":null})"));
  EXPECT_TRUE(travels_as(Job(), R"({"timeout":30})"));
}

TEST(Paths, FindIntegerKeys) {
  const Rig rig;
  EXPECT_EQ(get_field<int>(rig, "slots[-2]").value(), 5);
  for (const char* path : {"slots[1]", "slots[256]", "slots[null]", "slots[]"}) {
    EXPECT_TRUE(fails(get_field<int>(rig, path), ErrorCode::missing_key)) << path;
  }
}

struct Sealed {
  static void waybill_options(ClassOptions<Sealed>& options) { options.envelope(Envelope::always); }
};
struct Bare : Sensor {
  static void waybill_options(ClassOptions<Bare>& options) { options.envelope(Envelope::never); }
  WAYBILL_CLASS(Bare, (Sensor));
};

TEST(Envelopes, TheDeclaredClassOverridesTheCall) {
  EXPECT_EQ(json(Sealed(), {.envelope = Envelope::never}), R"({"Type":"Sealed","Body":{}})");
  EXPECT_EQ(json(Bare(), {.envelope = Envelope::always}), R"({"Name":""})");
  EXPECT_EQ(json(SensorPointer(new Bare)), R"({"Type":"Bare","Body":{"Name":""}})");
  EXPECT_EQ(json(std::vector<Sealed>(1), {.envelope = Envelope::always}), "[{}]");
}

struct Letter {
  std::string Type;
  Joint Body;
};

TEST(Envelopes, AreToldFromLookalikes) {
  EXPECT_TRUE(travels_as(Letter{"note", {1}}, R"({"Type":"note","Body":{"Angle":1}})"));
  EXPECT_TRUE(travels_as(Letter{"Letter", {1}}, R"({"$version":1,"Type":"Letter","Body":{"Angle":1}})"));
  EXPECT_EQ(from_json<Letter>(R"({"Type":"Letter","Body":{"Type":"inner"}})")->Type, "inner");
  const std::string third_key = R"({"Type":"x","Body":{},"Angle":3})";
  EXPECT_EQ(reread<Joint>(third_key), R"({"Angle":3})");
  EXPECT_EQ(reread<std::unique_ptr<Joint>>(third_key), R"({"Angle":3})");
  EXPECT_TRUE(fails(from_json<Joint>(R"({"Type":"x","Body":{}})"), ErrorCode::unknown_class));
  const std::string envelope = R"({"Body":{},"Type":"Halt"})";
  EXPECT_EQ(reread<Value>(envelope), envelope);
  EXPECT_EQ((reread<std::map<std::string, Value>>(envelope)), envelope);
}

struct Parcel {
  std::string type;
  Joint body;
};

TEST(Envelopes, InAnotherCaseGiveWayToFieldsThatAreSpelledSo) {
  const std::string text = R"({"type":"parcel","body":{"Angle":1}})";
  EXPECT_EQ(json(from_json<Parcel>(text).value().body), R"({"Angle":1})");
  EXPECT_EQ(from_json<Parcel>(R"({"Type":"Parcel","Body":)" + text + "}")->type, "parcel");
}

struct Settings {
  Counts counts{1, 2};
  std::vector<int> list{1, 2};
  std::optional<Counts> maybe = Counts{3, 4};
  std::shared_ptr<Counts> pointer = std::make_shared<Counts>(Counts{5, 6});
  int number = 7;
};

TEST(Reading, NullEmptiesWhatCanBeEmptyAndKeepsTheRest) {
  EXPECT_EQ(reread<Settings>(R"({"counts":null,"list":null,"maybe":null,"pointer":null,"number":null})"),
            R"({"counts":{"Serial":1,"Stamp":2},"list":[1,2],"maybe":null,"pointer":null,"number":7})");
}

TEST(Updates, MergeStructsAndReplaceTheRest) {
  Settings settings;
  const std::shared_ptr<Counts> old = settings.pointer;
  EXPECT_TRUE(succeeds(
      update_from_json(settings, R"({"counts":{"Stamp":9},"list":[9],"maybe":{"Stamp":9},"pointer":{"Stamp":9}})")));
  EXPECT_EQ(json(settings), R"({"counts":{"Serial":1,"Stamp":9},"list":[9],"maybe":{"Serial":3,"Stamp":9},)"
                            R"("pointer":{"Serial":0,"Stamp":9},"number":7})");
  EXPECT_EQ(old->Stamp, 6);
}

TEST(Updates, WithBadSyntaxChangeNothing) {
  Settings settings;
  EXPECT_TRUE(fails(update_from_json(settings, R"({"number":1,"list":[1})"), ErrorCode::syntax));
  EXPECT_EQ(json(settings), json(Settings()));
}

TEST(Updates, ReachTheClassThatTheObjectReallyIs) {
  Lidar lidar;
  EXPECT_TRUE(succeeds(update_from_json<Sensor>(lidar, R"({"Range":1})")) && lidar.Range == 1);
  EXPECT_FALSE(update_from_json<Sensor>(lidar, R"({"Type":"Sonar","Body":{}})"));
}

TEST(Files, ArePrettyAndAFailedSaveKeepsTheOldOne) {
  const Scratch folder;
  ASSERT_TRUE(succeeds(save(Joint{1}, folder / "a.json")));
  EXPECT_TRUE(fails(save(std::string("\xFF"), folder / "a.json"), ErrorCode::encoding, {"a.json"}));
  EXPECT_EQ(contents_of(folder / "a.json"), "{\n  \"Angle\": 1\n}\n");
  EXPECT_EQ(load<Joint>(folder / "a.json")->Angle, 1);
  EXPECT_FALSE(load<std::vector<int>>(folder / "a.json"));
}

TEST(Documents, AreWhatTheTextWouldBe) {
  Value document = to_value(Station{.Dock = 3}).value();
  EXPECT_EQ(json(document), json(Station{.Dock = 3}));
  document["Dock"] = 4;
  EXPECT_EQ(from_value<Station>(document)->Dock, 4);
  document["gear"] = "Prak";
  EXPECT_EQ(from_value<Station>(document).error().message(), R"(gear: "Prak" is not a Gear; did you mean "Park"?)");
  EXPECT_EQ(type_of(*from_value<SensorPointer>(to_value(Lidar()).value()).value()).name(), "Lidar");
}

struct Continental : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

void set_time_zone(const char* zone) {
#ifdef _WIN32
  _putenv_s("TZ", zone);
  _tzset();
#else
  setenv("TZ", zone, 1);
  tzset();
#endif
}

TEST(Forms, DependOnNoLocaleOrTimeZone) {
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Continental));
  set_time_zone("XST-9");
  EXPECT_TRUE(travels_as(std::tuple(12345.5, 12345.5L, 12345, std::wstring(L"\u03a9"), std::chrono::sys_seconds()),
                         R"([12345.5,12345.5,12345,"Ω","1970-01-01T00:00:00Z"])"));
  set_time_zone("");
  std::locale::global(before);
}

TEST(Forms, OfTheSmallestLongDouble) {
  constexpr long double least = std::numeric_limits<long double>::denorm_min();
  EXPECT_EQ(from_json<long double>(json(least)).value(), least);
}

TEST(Forms, OfContainers) {
  EXPECT_TRUE(travels_as(std::forward_list{1, 2, 3}, "[1,2,3]"));
  EXPECT_TRUE(travels_as(std::deque{true, false}, "[true,false]"));
  EXPECT_TRUE(travels_as(std::multiset{2, 1, 2}, "[1,2,2]"));
  EXPECT_TRUE(travels_as(std::multimap<std::string, int>{{"a", 2}, {"a", 1}}, R"([["a",2],["a",1]])"));
  EXPECT_TRUE(travels_as(std::map<std::pair<int, int>, bool>{{{1, 2}, true}}, "[[[1,2],true]]"));
  EXPECT_TRUE(travels_as(std::vector{std::byte{1}, std::byte{255}}, R"("Af8=")"));
  EXPECT_EQ(reread<std::vector<std::byte>>("[1,255]"), R"("Af8=")");
  EXPECT_TRUE(fails(from_json<std::array<int, 2>>("[1,2,3]"), ErrorCode::out_of_range, {"expected 2", "found 3"}));
}

TEST(Forms, OfTimes) {
  using Time = std::chrono::sys_time<std::chrono::milliseconds>;
  EXPECT_TRUE(travels_as(std::pair(1500ms, Time(1500ms)), R"([1500,"1970-01-01T00:00:01.500Z"])"));
  EXPECT_EQ(from_json<Time>(R"("1970-01-01T02:00:01.5+02:00")").value(), Time(1500ms));
}

TEST(Forms, OfVariants) {
  using Choice = std::variant<std::monostate, int, double, std::string, Gear, Joint, Halt>;
  EXPECT_TRUE(travels_as(std::vector<Choice>{{}, 1, 1.0, "Park", Gear::Park, Halt()},
                         R"([null,1,1.0,"Park",{"$index":4,"$value":"Park"},{"Type":"Halt","Body":{}}])"));
  EXPECT_TRUE(std::holds_alternative<Joint>(from_json<Choice>(R"({"Angle":1})").value()));
  EXPECT_TRUE(fails(to_json(Choice(Halt()), {.envelope = Envelope::never}), ErrorCode::invalid_argument));
}

TEST(Forms, OfAVariantThatIsTheWholeDocument) {
  using Reading = std::variant<bool, double, Joint>;
  EXPECT_TRUE(travels_as(Reading(true), "true"));
  EXPECT_TRUE(travels_as(Reading(Joint()), json(Joint(), {.envelope = Envelope::always})));
  EXPECT_TRUE(travels_as(Reading(std::numeric_limits<double>::infinity()), R"("Infinity")"));
}

TEST(Forms, AHolderOfNullIsNotAnEmptyOne) {
  using Twice = std::optional<std::optional<std::string>>;
  EXPECT_TRUE(travels_as(std::vector<Twice>{{}, Twice(std::in_place), "None"}, R"([null,{"$value":null},"None"])"));
  EXPECT_EQ(from_json<Twice>(R"("None")").value(), Twice("None"));
  EXPECT_TRUE(travels_as(std::make_shared<Value>(), R"({"$value":null})"));
  EXPECT_TRUE(travels_as(std::make_shared<Value>(Value::object({{"$ref", "1"}})), R"({"$value":{"$ref":"1"}})"));
  EXPECT_EQ(from_json<std::optional<Value>>(R"({"$value":1,"b":2})").value()->size(), 2U);
}

TEST(Converters, NeedNoDefaultConstructorAndMayRefuse) {
  EXPECT_TRUE(travels_as(Celsius(21.5), "21.5"));
  EXPECT_TRUE(travels_as(std::map<Celsius, std::list<Celsius>>{{Celsius(1), {Celsius(2)}}}, R"({"1":[2]})"));
  EXPECT_EQ(reread<std::vector<Celsius>>("[0,-300]"), "error: 1:4: [1]: that is below absolute zero");
}

struct Chain {
  std::unique_ptr<Chain> next;
};

TEST(Limits, DeepNestingIsRefusedBothWaysUnlessAllowed) {
  std::string text = "null";
  for (int i = 0; i < 600; ++i) text = R"({"next":)" + text + "}";
  EXPECT_TRUE(fails(from_json<Chain>(text), ErrorCode::limit, {"512", "max_depth"}));
  const Chain chain = from_json<Chain>(text, {.max_depth = 600}).value();
  EXPECT_TRUE(fails(to_json(chain), ErrorCode::limit, {"512", "max_depth"}));
  EXPECT_EQ(json(chain, {.max_depth = 600}), text);
}

}  // namespace
}  // namespace waybill::test
