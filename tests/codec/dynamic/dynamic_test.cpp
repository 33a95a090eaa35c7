// Values of any type, JSON with no class, and files whose names choose their form.
#include <list>
#include <map>
#include <set>
#include <variant>

#include <waybill/json.hpp>

#include "core/compression.hpp"
#include "support/files.hpp"
#include "support/results.hpp"

namespace waybill {
namespace {

using test::contents_of;
using test::fails;
using test::put_contents;
using test::Scratch;
using test::succeeds;

struct Tool {
  virtual ~Tool() = default;
  int mass = 1;
  std::weak_ptr<Tool> self;
  WAYBILL_CLASS(Tool, (), mass, self);
};

struct Drill : Tool {
  int speed = 2;
  WAYBILL_CLASS(Drill, (Tool), speed);
};

struct Joint {
  double angle = 0;
};

struct Arm {
  std::vector<Joint> joints{{0.5}};
  std::map<int, std::string> labels{{7, "grip"}};
  std::optional<Joint> spare;
  std::variant<int, std::list<bool>> mode = std::list<bool>{true};
  std::pair<int, std::array<int, 2>> range{1, {2, 3}};
  Value extra = Value::object({{"a", Value::array({4})}});
};

struct Mail {
  std::string type;
  Value body;
};

/// Each leaf with its path, found through `parts` alone.
void list_leaves(const AnyRef& value, const std::string& path, std::string& out) {
  const std::vector<AnyRef::Part> parts = value.parts().value();
  if (parts.empty()) out += path + "=" + to_json(value).value() + " ";
  for (const auto& [name, part] : parts) list_leaves(part, path + "/" + name, out);
}

TEST(AnyRef, ReachesEveryPartOfAValue) {
  Arm arm;
  std::string leaves;
  list_leaves(AnyRef(arm), "", leaves);
  EXPECT_EQ(leaves, R"(/joints//angle=0.5 /labels/7="grip" /spare=null /mode/=true /range/=1 /range//=2 /range//=3 )"
                    "/extra/a/=4 ");
  std::set<int> sealed{1};
  EXPECT_TRUE(fails(AnyRef(sealed).parts(), ErrorCode::invalid_argument, {"use it whole"}));
}

TEST(AnyRef, StandsForItsValueInTheOtherCalls) {
  Arm arm;
  AnyRef whole(arm);
  AnyRef joint = whole.at("joints[0]").value();
  EXPECT_EQ(joint.as<Joint>(), arm.joints.data());
  EXPECT_EQ(joint.as<Arm>(), nullptr);
  EXPECT_EQ(whole.at("labels").value().as<Joint>(), nullptr);
  ASSERT_TRUE(succeeds(update_from_json(joint, R"({"angle":2})")));
  EXPECT_EQ(arm.joints[0].angle, 2);
  ASSERT_TRUE(succeeds(set_field(whole, "labels[7]", "claw")));
  EXPECT_EQ(get_field<std::string>(whole, "labels[7]").value(), "claw");
  EXPECT_TRUE(to_value(whole).value() == to_value(arm).value());
  EXPECT_FALSE(whole.at("spare").value().contents());
  EXPECT_TRUE(fails(whole.at("joint"), ErrorCode::unknown_key, {"did you mean \"joints\""}));
}

TEST(AnyRef, APartKeepsWhatWasReadAlive) {
  const AnyRef label = from_json(type_of<Arm>(), R"({"labels":{"1":"a text too long to lie in the string"}})")
                           .value()
                           .at("labels[1]")
                           .value();
  EXPECT_EQ(*label.as<std::string>(), "a text too long to lie in the string");
  EXPECT_EQ(to_json(AnyRef::create(type_of<Joint>()).value()).value(), R"({"angle":0})");
}

TEST(AnyRef, ReadsTheDescendantThatIsNamedAndPointersBackToIt) {
  const auto tool = std::make_shared<Drill>();
  tool->self = tool;
  const std::string text = to_json(tool).value();
  const AnyRef read = from_json(type_of<Tool>(), text).value();
  EXPECT_EQ(read.type().name(), "Drill");
  EXPECT_EQ(read.as<Tool>()->self.lock().get(), read.as<Drill>());
  EXPECT_EQ(to_json(read).value(), text);
  EXPECT_TRUE(fails(from_json(type_of<Tool>(), "null"), ErrorCode::type_mismatch, {"Tool", "null"}));
  EXPECT_TRUE(fails(from_json(type_of<Joint>(), "{\n\"angle\":[]}"), ErrorCode::type_mismatch, {"2:9: angle"}));
}

TEST(AnyRef, WritesAndReadsMessagesAndFiles) {
  const AnyRef joint = from_value(type_of<Joint>(), Value::object({{"angle", 3}})).value();
  Buffer out;
  EXPECT_EQ(to_message(joint, out).value(), R"({"Type":"Joint","Body":{"angle":3}})");
  EXPECT_EQ(from_json(type_of<Joint>(), out.view()).value().as<Joint>()->angle, 3);
  const Scratch folder;
  ASSERT_TRUE(succeeds(save(joint, folder / "joint.json")));
  EXPECT_EQ(load(type_of<Joint>(), folder / "joint.json").value().as<Joint>()->angle, 3);
  EXPECT_EQ(to_json(from_json_lines(type_of<std::vector<Joint>>(), "{}").value()).value(), R"([{"angle":0}])");
}

TEST(JsonText, IsCheckedCompactedAndNamedWithNoClass) {
  Buffer out;
  EXPECT_EQ(compact_json("// a\n{\"b\": 1.50, \"a\": [True,],}", out).value(), R"({"b":1.50,"a":[true]})");
  EXPECT_TRUE(succeeds(check_json("[1,]")));
  EXPECT_TRUE(fails(check_json("[1,]", {.strict = true}), ErrorCode::syntax, {"1:4", "trailing comma"}));
  EXPECT_EQ(message_class(R"({"Body":{},"Type":"Pose"})"), "Pose");
  EXPECT_EQ(message_class(R"({"Pose":{}})"), std::nullopt);
  const std::string_view mail = R"({"type":"mail","body":{}})";
  EXPECT_EQ(message_class(mail, {}, &type_of<Mail>()), std::nullopt);
  EXPECT_TRUE(has_envelope(mail));
  EXPECT_FALSE(has_envelope(mail, {.strict = true}));
  EXPECT_FALSE(has_envelope(mail, {.tag = "type"}));
  EXPECT_EQ(message_class(R"({"a":1,"op":"Go"})", {.tag = "op"}), "Go");
  EXPECT_FALSE(has_envelope(R"({"Type":"Pose","Body":{},"more":1})"));
}

class NamedFiles : public testing::Test {
 protected:
  /// What the file holds, once it is known to give the value back.
  template <class T>
  std::string saved(const T& value, const char* name = "a.jsonl", const SaveOptions& options = {}) {
    EXPECT_TRUE(succeeds(save(value, folder / name, options)));
    EXPECT_EQ(to_json(load<T>(folder / name).value()).value(), to_json(value).value()) << contents_of(folder / name);
    return contents_of(folder / name);
  }

  const Scratch folder;
  using Rows = std::vector<std::vector<int>>;
};

TEST_F(NamedFiles, JsonLinesHaveALineForEachElement) {
  EXPECT_EQ(saved(std::vector<Joint>{{1}, {2}}), "{\"angle\":1}\n{\"angle\":2}\n");
  EXPECT_EQ(saved(std::vector<Joint>{{1}}, "A.NDJSON", {.line_ending = LineEnding::crlf}), "{\"angle\":1}\r\n");
  EXPECT_EQ(saved(std::vector<Joint>{}), "");
  EXPECT_EQ(saved(Rows{{1, 2}, {3}}), "[1,2]\n[3]\n");
  EXPECT_EQ(load<Rows>(folder / "a.jsonl", {.strict = true}).value().size(), 2U);
  EXPECT_EQ(saved(Rows{{1, 2}}), "[1,2]\n");
  EXPECT_EQ(saved(Rows{{}, {3}}), "[]\n[3]\n");
  EXPECT_EQ(saved(Value::array({"a,\"]", Value::array({1, 2}), nullptr})), "\"a,\\\"]\"\n[1,2]\nnull\n");
  EXPECT_EQ(saved(Value::array({Value::object({})})), "{}\n");
  EXPECT_EQ(saved(Joint{1}), "{\"angle\":1}\n");
  EXPECT_EQ(saved(Value::object({{"a", 1}}), "a.json"), "{\n  \"a\": 1\n}\n");
}

TEST_F(NamedFiles, ALoneLineThatWouldPassForTheWholeListKeepsItsBrackets) {
  EXPECT_EQ(saved(Rows{{}}), "[[]]\n");
  Value nested = Value::array();
  nested.push_back(Value::array({1, 2}));
  EXPECT_EQ(saved(nested), "[[1,2]]\n");
}

TEST_F(NamedFiles, ObjectsThatLinesShareStayShared) {
  const auto joint = std::make_shared<Joint>();
  saved(std::vector{joint, joint});
  const auto list = load<std::vector<std::shared_ptr<Joint>>>(folder / "a.jsonl").value();
  EXPECT_EQ(list.at(0), list.at(1));
}

TEST_F(NamedFiles, OneDocumentOpensUnderAnyName) {
  for (const char* name : {"a.jsonl", "a.json.gz", "a.jsonl.zst"}) {
    for (const bool pretty : {false, true}) {
      put_contents(folder / name, to_json(Rows{{1}, {2}}, {.pretty = pretty}).value());
      EXPECT_EQ(load<Rows>(folder / name).value(), (Rows{{1}, {2}}));
      EXPECT_EQ(to_json(load<Value>(folder / name).value()).value(), "[[1],[2]]");
    }
    put_contents(folder / name, "{\n  \"a\": 1\n}\n");
    EXPECT_TRUE(load<Value>(folder / name).value().is_object());
  }
}

TEST_F(NamedFiles, AreCompressedAndLimitedOnceUnpacked) {
  for (const auto& [name, compression] :
       {std::pair{"a.jsonl.gz", Compression::gzip}, {"a.jsonl.ZST", Compression::zstd}}) {
    const std::vector<Joint> joints(1000);
    if (!has_compression(compression)) {
      EXPECT_TRUE(fails(save(joints, folder / name), ErrorCode::unsupported, {name}));
      EXPECT_FALSE(std::filesystem::exists(folder / name));
      continue;
    }
    const std::string packed = saved(joints, name);
    Buffer text;
    ASSERT_TRUE(succeeds(decompress(compression, packed, text, limits::max_file)));
    EXPECT_TRUE(text.view().starts_with("{\"angle\":0}\n{"));
    EXPECT_TRUE(succeeds(load<Value>(folder / name, {.max_file = text.size()})));
    EXPECT_TRUE(fails(load<Value>(folder / name, {.max_file = text.size() - 1}), ErrorCode::limit, {name, "unpacked"}));
    put_contents(folder / name, packed.substr(0, packed.size() - 1));
    EXPECT_TRUE(fails(load<Value>(folder / name), ErrorCode::encoding, {name, "cut short"}));
  }
}

}  // namespace
}  // namespace waybill
