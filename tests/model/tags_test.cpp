// Keys that name an object's class.
#include "codec/message.hpp"
#include "model/both_paths.hpp"

namespace waybill::test::tags {

using enum ErrorCode;

struct Shape {
  virtual ~Shape() = default;
  WAYBILL_CLASS(Shape, ());
  static void waybill_options(ClassOptions<Shape>& options) { options.tag("kind"); }
};
struct Circle : Shape {
  double r = 2;
  WAYBILL_CLASS(Circle, (Shape), r);
};
struct Group : Shape {
  std::vector<std::shared_ptr<Shape>> parts;
  WAYBILL_CLASS(Group, (Shape), parts);
  static void waybill_options(ClassOptions<Group>& options) { options.name("group"); }
};
using Shapes = std::unique_ptr<Shape>;

TEST(Tags, AreWrittenFirstAndReadAnywhere) {
  EXPECT_TRUE(travels_as(Shapes(new Circle), R"({"kind":"Circle","r":2})"));
  EXPECT_TRUE(travels_as(Shapes(new Shape), R"({"kind":"Shape"})"));
  EXPECT_TRUE(travels_as(std::vector<Circle>(1), R"([{"kind":"Circle","r":2}])"));
  for (const char* text :
       {R"({"r":3,"kind":"Circle"})", R"({ "Kind" : "circle", "r":3})", R"({"Type":"Circle","Body":{"r":3}})",
        R"({"Type":"Circle","Body":{"kind":"Circle","r":3}})"}) {
    EXPECT_EQ(taken<Shapes>(text), R"({"kind":"Circle","r":3})") << text;
    EXPECT_EQ(taken<Circle>(text), R"({"kind":"Circle","r":3})") << text;
  }
  EXPECT_EQ(taken<Object>(R"({"r":3,"kind":"Circle"})"), R"({"kind":"Circle","r":3})");
  EXPECT_EQ(taken<Circle>(R"({"r":3})"), R"({"kind":"Circle","r":3})");
  const std::string shared = R"({"kind":"group","parts":[{"$id":"1","kind":"Circle","r":2},{"$ref":"1"}]})";
  EXPECT_EQ(taken<Shapes>(shared), shared);
}

TEST(Tags, ThatAreMissingUnknownOrRepeatedListTheKnownOnes) {
  EXPECT_TRUE(is_refused<Shapes>(R"({"r":3})", unknown_class, {"kind", "Circle", "group"}));
  EXPECT_TRUE(is_refused<Shapes>(R"({"kind":"Cube"})", unknown_class, {"kind", "Cube", "Circle", "group"}));
  EXPECT_TRUE(is_refused<Shapes>(R"({"kind":null})", unknown_class, {"Circle", "group"}));
  EXPECT_TRUE(fails(from_json<Shapes>(R"({"kind":"Circle","r":1,"kind":"group"})"), repeated_key, {"Circle"}));
  EXPECT_TRUE(is_refused<Shape>(R"({"kind":"Circle","r":1})", type_mismatch, {"pointer"}));
  EXPECT_TRUE(is_refused<Circle>(R"({"kind":"group"})", unknown_class));
}

// Were each level to look through all that is inside it, this would read 100 MB.
TEST(Tags, ThatComeLastAreFoundInOnePass) {
  std::string text;
  for (int i = 0; i < 200; ++i) text += R"({"parts":[)";
  for (int i = 0; i < 20'000; ++i) text += R"({"r":1,"kind":"Circle"},)";
  text += "null";
  for (int i = 0; i < 200; ++i) text += R"(],"kind":"group"})";
  EXPECT_TRUE(succeeds(from_json<Shapes>(text)));
}

struct Subscribe {
  std::string topic;
  static void waybill_options(ClassOptions<Subscribe>& options) { options.tag("op"), options.name("subscribe"); }
};
struct Unsubscribe {
  std::string topic;
  static void waybill_options(ClassOptions<Unsubscribe>& options) { options.tag("op"), options.name("unsubscribe"); }
};
struct Body {
  int a = 0;
};
struct Mail {
  Body body;
  static void waybill_options(ClassOptions<Mail>& options) { options.tag("type"); }
};

TEST(Tags, TellTheClassesOfAVariantApart) {
  using Request = std::variant<Subscribe, Unsubscribe>;
  EXPECT_TRUE(travels_as(Request(Unsubscribe{"a"}), R"({"op":"unsubscribe","topic":"a"})"));
  EXPECT_EQ(taken<Request>(R"({"topic":"a","op":"unsubscribe"})"), R"({"op":"unsubscribe","topic":"a"})");
  EXPECT_TRUE(is_refused<Request>(R"({"topic":"a"})", unknown_class, {"op", "subscribe and unsubscribe"}));
  EXPECT_TRUE(is_refused<Request>(R"({"op":"publish"})", unknown_class, {"publish", "subscribe or unsubscribe"}));
  EXPECT_TRUE(travels_as(std::variant<Subscribe, Mail>(Mail{{1}}), R"({"type":"Mail","body":{"a":1}})"));
  EXPECT_EQ(taken<Mail>(R"({"type":"mail","body":{"a":1}})"), R"({"type":"Mail","body":{"a":1}})");
}

TEST(Tags, NameMessages) {
  Buffer out;
  const Subscribe request{"a"};
  for (int round = 0; round < 2; ++round)
    ASSERT_TRUE(succeeds(codec::append_message(detail::reference_to(request), out, {})));
  EXPECT_EQ(out.view(), R"({"op":"subscribe","topic":"a"}{"op":"subscribe","topic":"a"})");
  EXPECT_TRUE(fails(codec::read_message(R"({"op":"unsubscribe"})", type_of<Subscribe>(), {}), unknown_class));
  EXPECT_TRUE(fails(codec::read_message(R"({"topic":"a"})", type_of<Subscribe>(), {}), unknown_class, {"op"}));
  std::string storage;
  const std::string_view tag = "op";
  EXPECT_EQ(codec::class_name_in(R"({"id":1,"op":"publish"})", storage, {}, {&tag, 1}), "publish");
  EXPECT_EQ(codec::class_name_in(R"({"type":"mail","body":{}})", storage, {.tag = "type"}), "mail");
  EXPECT_EQ(codec::class_name_in(R"({"r":1,"$type":"Circle"})", storage, {}), "Circle");
  EXPECT_EQ(codec::class_name_in(R"({"@type":"Person"})", storage, {}), std::nullopt);
}

struct Probe {
  virtual ~Probe() = default;
  std::string name;
  WAYBILL_CLASS(Probe, (), name);
};
struct Sonar : Probe {
  int range = 0;
  WAYBILL_CLASS(Sonar, (Probe), range);
};
using Probes = std::unique_ptr<Probe>;
constexpr std::string_view sonar = R"({"Type":"Sonar","Body":{"name":"","range":4}})";

TEST(Tags, OfTheCallStandInPlaceOfTheTopLevelEnvelope) {
  const Probes probe = from_json<Probes>(sonar).value();
  EXPECT_EQ(json(probe, {.tag = "kind"}), R"({"kind":"Sonar","name":"","range":4})");
  EXPECT_EQ(json(Body(), {.tag = "kind"}), R"({"kind":"Body","a":0})");
  EXPECT_EQ(taken<Probes>(R"({"range":4,"kind":"Sonar"})", {.strict = true, .tag = "kind"}), sonar);
}

TEST(UndeclaredTags, AreReadWhereTheKeyIsCustomary) {
  for (const char* text : {R"({"$type":"Rig.Sonar, Rig","range":4})", R"({"range":4,"@type":"Sonar"})",
                           R"({"$id":"1","$type":"Rig.Probes+Sonar, Rig, Version=1.0.0.0","range":4})"}) {
    EXPECT_EQ(taken<Probes>(text), sonar) << text;
    EXPECT_TRUE(is_refused<Probe>(text, type_mismatch, {"pointer"})) << text;
  }
  EXPECT_TRUE(is_refused<Probes>(R"({"$type":"Rig.Radar, Rig","name":"a"})", unknown_class, {"Radar"}));
  EXPECT_EQ(taken<Body>(R"({"@type":"Person","a":1})"), R"({"a":1})");
}

TEST(UndeclaredTags, NeverLetADescendantPassForItsBase) {
  EXPECT_TRUE(is_refused<Probes>(R"({"name":"a","kind":"sonar","range":4})", type_mismatch, {R"(tag("kind"))"}));
  EXPECT_TRUE(is_refused<Probes>(R"({"@class":"org.rig.Sonar","name":"a"})", type_mismatch, {"tag"}));
  EXPECT_TRUE(is_refused<Probe>(R"({"Type":"Sonar","range":4})", type_mismatch, {"Sonar"}));
  EXPECT_TRUE(is_refused<Probes>(R"({"Sonar":{"range":4}})", type_mismatch, {"Sonar"}));
  EXPECT_TRUE(is_refused<Probes>(
      R"({"polymorphic_id":2147483649,"polymorphic_name":"Sonar","ptr_wrapper":{"valid":1,"data":{}}})",
      type_mismatch));
  EXPECT_TRUE(
      is_refused<Probes>(R"({"polymorphic_id":1,"ptr_wrapper":{"valid":1,"data":{}}})", type_mismatch, {"cereal"}));
  EXPECT_TRUE(succeeds(from_json<Probes>(R"({"name":"Sonar","port":"/dev/sonar"})")));
  EXPECT_TRUE(succeeds(from_json<Probes>(R"({"Type":"Probe","Body":{"name":"a","likes":"Sonar"}})")));
}

struct Order {
  virtual ~Order() = default;
  WAYBILL_CLASS(Order, ());
  static void waybill_options(ClassOptions<Order>& options) { options.tag("verb"); }
};
struct OtherOrder : Order {
  UnknownClass rest;
  WAYBILL_CLASS(OtherOrder, (Order), rest);
};
struct Rebuilt {
  int n = 0;
  WAYBILL_CLASS(Rebuilt, (), n);
  static void waybill_options(ClassOptions<Rebuilt>& options) {
    options.tag("verb");
    options.version(2);
    options.upgrade(
        1, [](Value& body) -> Result<void> { return body = Value::object({{"n", body["old"]}}), Result<void>(); });
  }
};

TEST(Tags, NameAStandInWhereverItIsHeld) {
  const std::string text = R"({"verb":"Zed","$type":"x","@type":"Person","_ClassName":"c","q":1})";
  EXPECT_EQ(taken<OtherOrder>(text), text);
  EXPECT_EQ(taken<std::unique_ptr<Order>>(text), text);
  EXPECT_TRUE(is_refused<std::unique_ptr<Order>>(R"({"Type":"Zed","Body":{"verb":"big"}})", ambiguous, {"Zed", "big"}));
}

TEST(Tags, AreCheckedBeforeAnUpgrade) {
  EXPECT_EQ(taken<Rebuilt>(R"({"verb":"Rebuilt","old":3})"), R"({"verb":"Rebuilt","$version":2,"n":3})");
  EXPECT_TRUE(is_refused<Rebuilt>(R"({"verb":"Unsubscribe","old":3})", unknown_class, {"Unsubscribe"}));
}

struct Crate {
  virtual ~Crate() = default;
  UnknownKeys rest;
  WAYBILL_CLASS(Crate, (), rest);
};
struct BigCrate : Crate {
  WAYBILL_CLASS(BigCrate, (Crate));
};
struct Tool {
  virtual ~Tool() = default;
  int n = 0;
  WAYBILL_CLASS(Tool, (), n);
};
struct Hammer : Tool {
  WAYBILL_CLASS(Hammer, (Tool));
};

TEST(Tags, ThatAreNotDeclaredAreDataInACatchAll) {
  const std::string text = R"({"Type":"Crate","Body":{"$type":"BigCrate","@type":"Crate"}})";
  EXPECT_EQ(taken<std::unique_ptr<Crate>>(text), text);
}

TEST(Tags, ThatAreListsOrNumbersPassForNoBase) {
  EXPECT_TRUE(is_refused<std::unique_ptr<Tool>>(R"({"_t":["Tool","Hammer"],"n":1})", type_mismatch, {"Hammer"}));
  EXPECT_TRUE(is_refused<std::unique_ptr<Tool>>(R"({"@type":["Hammer"],"n":1})", type_mismatch, {"Hammer"}));
  EXPECT_TRUE(is_refused<std::unique_ptr<Tool>>(R"({"$type":2,"n":1})", unknown_class));
  EXPECT_EQ(taken<Tool>(R"({"sizes":["big",[1],{}],"n":1})"), taken<Tool>(R"({"n":1})"));
}

TEST(Tags, MayComeBeforeTheIdOfASharedObject) {
  using Tools = std::vector<std::shared_ptr<Tool>>;
  EXPECT_EQ(taken<Tools>(R"([{"$type":"Hammer","n":1,"$id":"1"},{"$ref":"1"}])"),
            R"([{"$id":"1","Type":"Hammer","Body":{"n":1}},{"$ref":"1"}])");
}

}  // namespace waybill::test::tags
