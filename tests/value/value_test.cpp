#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include <waybill/json.hpp>

#include "support/results.hpp"

namespace waybill::test {
namespace {

Value parsed(std::string_view text) { return from_json<Value>(text).value(); }
std::string text_of(const Value& value) { return to_json(value).value(); }

TEST(Value, HoldsEachKindAndKeepsTheOrderOfKeys) {
  Value document;
  document["Number"] = 1;
  document["Flag"] = true;
  document["Text"] = "ABC";
  document["Gain"] = 0.3F;
  document["List"] = std::vector<int>{1, 2};
  document["Inner"]["Empty"] = Value::array();
  document["Absent"] = nullptr;
  EXPECT_EQ(text_of(document),
            R"({"Number":1,"Flag":true,"Text":"ABC","Gain":0.3,"List":[1,2],"Inner":{"Empty":[]},"Absent":null})");
  EXPECT_EQ(document.get<int>("Number").value(), 1);
  EXPECT_TRUE(document.get<bool>("Flag").value());
  EXPECT_EQ(document.get<std::string>("Text").value(), "ABC");
  EXPECT_EQ(document.get<float>("Gain").value(), 0.3F);
  EXPECT_EQ(document.get<std::vector<int>>("List").value(), (std::vector<int>{1, 2}));
  EXPECT_EQ(document["List"].get<int>(1).value(), 2);
}

TEST(Value, KeepsIntegersExact) {
  const std::string text =
      "[9007199254740993,-9223372036854775808,18446744073709551615,123456789012345678901234567890]";
  const Value numbers = parsed(text);
  EXPECT_EQ(numbers.get<std::int64_t>(0).value(), 9007199254740993);
  EXPECT_EQ(numbers.get<std::int64_t>(1).value(), std::numeric_limits<std::int64_t>::min());
  EXPECT_EQ(numbers.get<std::uint64_t>(2).value(), std::numeric_limits<std::uint64_t>::max());
  EXPECT_TRUE(fails(numbers.get<std::int64_t>(2), ErrorCode::out_of_range, {"[2]", "18446744073709551615"}));
  EXPECT_TRUE(fails(numbers.get<std::uint64_t>(3), ErrorCode::out_of_range));
  EXPECT_EQ(text_of(numbers), text);
}

TEST(Value, RefusesToGiveWhatWouldLoseInformation) {
  const Value document = parsed(R"({"Dock":7.5,"Whole":7.0,"Large":300,"Huge":1e300,"Names":["a",1]})");
  EXPECT_EQ(document.get<int>("Whole").value(), 7);
  EXPECT_TRUE(fails(document.get<int>("Dock"), ErrorCode::out_of_range, {"Dock", "7.5"}));
  EXPECT_TRUE(fails(document.get<std::uint8_t>("Large"), ErrorCode::out_of_range, {"300", "255"}));
  EXPECT_TRUE(fails(document.get<float>("Huge"), ErrorCode::out_of_range, {"float"}));
  EXPECT_TRUE(fails(document.get<std::vector<std::string>>("Names"), ErrorCode::type_mismatch, {"Names[1]"}));
  EXPECT_TRUE(fails(document.get<int>("Dokc"), ErrorCode::missing_key, {R"(did you mean "Dock")"}));
  EXPECT_TRUE(fails(document["Names"].get<int>(2), ErrorCode::missing_key, {"[2]"}));
}

TEST(Value, CannotBeIndexedAsAnotherKind) {
  Value number = 1;
  EXPECT_THROW(number["key"] = 2, Exception);
  EXPECT_THROW(number.push_back(2), Exception);
  EXPECT_THROW(Value::array()[-1], Exception);
  EXPECT_EQ(number, 1);
  EXPECT_TRUE(std::as_const(number)["key"][3].is_null());
}

TEST(Value, AddingKeysInvalidatesNoReference) {
  for (Value document : {Value(), parsed(R"({"first":0})")}) {
    Value& first = document["first"];
    for (int i = 0; i < 1000; ++i) document["key " + std::to_string(i)] = i;
    EXPECT_EQ(&first, document.find("first"));
    EXPECT_EQ(document.get<int>("key 999").value(), 999);
  }
}

TEST(Value, MayBeAssignedAPartOfItself) {
  Value document = parsed(R"({"outer":{"inner":["a text that needs a block of its own"]}})");
  document["copy"] = document["outer"];
  document = std::move(document["copy"]);
  document["inner"].push_back(document["inner"][0]);
  document = document["inner"];
  EXPECT_EQ(text_of(document), R"(["a text that needs a block of its own","a text that needs a block of its own"])");
}

TEST(Value, PartsOutliveTheirDocumentOnAnyThread) {
  std::vector<Value> parts;
  {
    Value document = parsed(R"([{"name":"the first part, which is long"},{"name":"the second part, also long"}])");
    for (Value& part : document.elements()) parts.push_back(std::move(part));
  }
  std::string seen;
  std::thread other([&seen, part = std::move(parts[0])] { seen = part.get<std::string>("name").value(); });
  EXPECT_EQ(parts[1]["name"], "the second part, also long");
  parts.clear();
  other.join();
  EXPECT_EQ(seen, "the first part, which is long");
}

TEST(Value, ComparesNumbersByValueAndObjectsInAnyOrder) {
  EXPECT_EQ(parsed(R"({"a":1,"b":[2.0]})"), parsed(R"({"b":[2],"a":1e0})"));
  EXPECT_NE(parsed("9007199254740993"), parsed("9007199254740992"));
  EXPECT_NE(parsed("[1,2]"), parsed("[2,1]"));
  EXPECT_NE(parsed(R"({"a":null})"), parsed(R"({"b":null})"));
  EXPECT_NE(Value(1), Value(true));
  EXPECT_NE(Value("1"), Value(1));
}

TEST(Value, KeepsTextOfEveryLengthWithItsNuls) {
  for (std::size_t length = 0; length < 70; ++length) {
    std::string text(length, 'x');
    if (length % 3 == 1) text.back() = '\0';
    Value document;
    document[text] = text;
    EXPECT_EQ(parsed(text_of(document)).get<std::string>(text).value(), text);
  }
}

TEST(Value, AnObjectBehavesAsAMapUnderRandomEdits) {
  std::mt19937 random(7);
  Value object = parsed(R"({"1":1,"2":2,"3":3})");
  std::map<std::string, int> model{{"1", 1}, {"2", 2}, {"3", 3}};
  for (int step = 0; step < 3000; ++step) {
    const std::string key = std::string(random() % 2 * 20, 'k') + std::to_string(random() % 20);
    if (random() % 2 == 0) {
      object[key] = model[key] = step;
    } else {
      ASSERT_EQ(object.erase(key), model.erase(key) == 1);
    }
    if (step % 100 == 0) object = parsed(text_of(object));
    std::map<std::string, int> found;
    for (const auto [name, value] : object.members()) found[std::string(name)] = object.get<int>(name).value();
    ASSERT_EQ(found, model);
    ASSERT_EQ(object.size(), model.size());
  }
}

TEST(Value, WritesNonFiniteNumbersAsValidJson) {
  const Value numbers = Value::array({2.5, NAN, INFINITY});
  EXPECT_EQ(text_of(numbers), R"([2.5,"NaN","Infinity"])");
  EXPECT_TRUE(std::isnan(parsed(text_of(numbers)).get<double>(1).value()));
}

TEST(Value, RefusesToWriteInvalidUtf8) {
  EXPECT_TRUE(fails(to_json(Value::object({{"Names", Value::array({"caf\xE9"})}})), ErrorCode::encoding, {"Names[0]"}));
}

}  // namespace
}  // namespace waybill::test
