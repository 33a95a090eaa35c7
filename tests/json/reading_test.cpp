// Classes read from files as people save them: what is taken, what is refused, and in which words.
#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "json/reading.hpp"
#include "support/files.hpp"
#include "support/results.hpp"

namespace waybill::test {
namespace {

using SystemTime = std::chrono::sys_time<std::chrono::nanoseconds>;

enum class Gear { Drive, Park, FastReverse };

struct Rover {
  int DockNumber = 1;
  Gear gear = Gear::Drive;
};

struct Depot {
  std::vector<Rover> Rovers;
};

struct Twins {
  int max_speed = 0;
  int MaxSpeed = 0;
};

std::string warnings_of(std::string_view text) {
  std::vector<Error> warnings;
  std::string all = read_as<Depot>(text, {.warnings = &warnings});
  for (const Error& warning : warnings) all += "\n" + warning.message();
  return all;
}

TEST(Reading, AnIntegerMayBeSpelledInAnyWayThatIsExact) {
  expect_all_read_as(read_as<int>, "1200",
                     {"1200.0", "1.2e3", "12E+2", "120000e-2", R"("1200")", R"(" +1200 ")", R"("01200")",
                      R"("1200.00")", R"("1 200")", R"("1,200.0")", R"("1.2e3")"});
  expect_readings(read_as<std::int64_t>, {{"9007199254740993", "9007199254740993"},
                                          {"9007199254740993.0", "9007199254740993"},
                                          {R"("-9223372036854775808")", "-9223372036854775808"},
                                          {R"("1,234,567")", "1234567"},
                                          {"-0", "0"}});
}

TEST(Reading, ANumberThatWouldChangeIsRefused) {
  expect_readings(read_as<std::uint8_t>, {{"7.5", "1:1: 7.5 is not a whole number, which uint8 needs"},
                                          {"300", "1:1: 300 does not fit uint8, which holds 0 to 255"},
                                          {R"("-1")", R"(1:1: "-1" does not fit uint8, which holds 0 to 255)"},
                                          {R"("n/a")", R"(1:1: expected an integer, found "n/a")"},
                                          {R"("")", R"(1:1: expected an integer, found "")"},
                                          {"nan", "1:1: expected an integer, found nan"},
                                          {"true", "1:1: expected an integer, found true"}});
  expect_refusals(read_as<std::int64_t>, {{"9223372036854775808", "does not fit"},
                                          {"1e400", "does not fit"},
                                          {"1.0000000000000000001", "not a whole number"},
                                          {R"("1.000")", "its point could mark decimals or thousands"}});
  expect_refusals(read_as<float>, {{"1e39", "too large for a float"},
                                   {R"("1,5")", "its comma could mark decimals or thousands"},
                                   {R"("1,500")", "its comma"},
                                   {R"("1.234,5")", "its comma"},
                                   {R"("12 kg")", "expected a number"},
                                   {R"("1 2")", "expected a number"},
                                   {R"("50%")", "expected a number"}});
}

TEST(Reading, RealsAndBooleansMayBeText) {
  expect_all_read_as(read_as<float>, "0.1", {"0.10000000149011612", R"("0.1")", R"(".1")", R"("1E-1")"});
  expect_all_read_as(read_as<float>, R"("NaN")", {"nan", "-nan(ind)", "NaN", R"("nan")", R"("NaN")"});
  expect_all_read_as(read_as<float>, R"("-Infinity")", {"-inf", "-Infinity", R"("-INF")"});
  expect_all_read_as(read_as<bool>, "true", {"True", "1", R"("true")", R"(" TRUE ")", R"("yes")", R"("1")"});
  expect_all_read_as(read_as<bool>, "false", {"FALSE", "0", R"("False")", R"("off")"});
  expect_refusals(read_as<bool>, {{"2", "true or false"}, {R"("")", "true or false"}, {R"("maybe")", "true or false"}});
}

TEST(Reading, AnEnumeratorMayHaveStrayCaseSpacesAndItsScope) {
  expect_all_read_as(
      read_as<Gear>, R"("FastReverse")",
      {R"("fast reverse")", R"(" FAST_REVERSE\n")", R"("fast-reverse")", R"("EGear::FastReverse")",
       R"("game::Gear::fast_reverse")", R"("Gear.FAST_REVERSE")", R"("ＦａｓｔＲｅｖｅｒｓｅ")", "2", "2.0", R"("2")"});
  expect_refusals(read_as<Gear>, {{R"("Park.")", R"(did you mean "Park"?)"},
                                  {R"("EGear::Prak")", R"(did you mean "Park"?)"},
                                  {R"("Drive/Park")", "is not a Gear"},
                                  {R"("Drive.Park")", "is not a Gear"},
                                  {R"("EGear::Drive|EGear::Park")", "is not a Gear"},
                                  {R"("")", "expected Drive, Park or FastReverse"}});
}

TEST(Reading, ATimeMayBeSpelledInAnyWayWithOneMeaning) {
  expect_all_read_as(read_as<SystemTime>, R"("2031-04-25T14:30:00Z")",
                     {R"("2031-04-25 14:30")", R"("2031.04.25-14.30.00")", R"("2031-04-25T20:00:00+05:30")",
                      R"("4/25/2031 2:30 PM")", R"("25 Apr 2031 14:30:00 GMT")"});
  expect_refusals(read_as<SystemTime>, {{R"("03/04/2031")", "it could be 3 April or 4 March"},
                                        {"1934893800", "does not tell its unit"},
                                        {R"("2031-04-25_14-20")", "is not a date or time"},
                                        {"true", "expected a date and time"},
                                        {R"("None")", "is not a date or time"},
                                        {R"("0001.01.01-00.00.00")", "waybill::unreal::DateTime"}});
  expect_readings(read_as<SystemTime>, {{R"("max")", R"("2262-04-11T23:47:16.854775807Z")"},
                                        {R"("min")", R"("1677-09-21T00:12:43.145224192Z")"}});
  expect_readings(read_as<std::chrono::sys_seconds>,
                  {{"1934893800", R"("2031-04-25T14:30:00Z")"}, {R"("max")", R"("9999-12-31T23:59:59Z")"}});
  EXPECT_TRUE(succeeds(from_json<std::chrono::sys_seconds>(R"("now")")));
  EXPECT_TRUE(fails(from_json<std::chrono::sys_seconds>(R"("2031-04-25T14:30:00.5Z")"), ErrorCode::out_of_range));
  expect_all_read_as(read_as<std::chrono::milliseconds>, "90500",
                     {"90500", R"("90500")", R"("00:01:30.5")", R"("PT1M30.5S")"});
}

TEST(Reading, AnExactKeyWinsAndOneThatCouldMeanTwoIsAnError) {
  expect_all_read_as(read_as<Rover>, R"({"DockNumber":7,"gear":"Drive"})",
                     {R"({"dockNumber":7})", R"({" dock number ":7})", R"({"DOCK_NUMBER":7})",
                      R"({"Dock\u004eumber":7})", R"({"DockNumber":7,"dock_number":8})",
                      R"({"dock_number":8,"DockNumber":7})", R"({"DockNumber":7,"gear":null})"});
  expect_readings(read_as<Twins>,
                  {{R"({"MaxSpeed":2,"max_speed":1})", R"({"max_speed":1,"MaxSpeed":2})"},
                   {R"({"maxspeed":1})",
                    R"(1:2: maxspeed: the key "maxspeed" could mean max_speed or MaxSpeed; spell it exactly)"}});
  EXPECT_EQ((read_as<std::map<std::string, int>>(R"({"a b":1,"A_B":2})")), R"({"A_B":2,"a b":1})");
}

TEST(Reading, AnErrorHasItsFileLineColumnAndPath) {
  const Scratch folder;
  const std::filesystem::path file = folder / u8"車庫 (2).json";
  put_contents(file, "{\r\n\t\"Rovers\": [{}, {},\r\n\t\t{\"gear\": \"Prak\"}]}");
  const Error error = load<Depot>(file).error();
  EXPECT_TRUE(
      error.message().ends_with(R"(車庫 (2).json:3:12: Rovers[2].gear: "Prak" is not a Gear; did you mean "Park"?)"))
      << error.message();
  EXPECT_EQ(error.code(), ErrorCode::unknown_enumerator);
  EXPECT_EQ(error.path(), "Rovers[2].gear");
  EXPECT_EQ(error.line(), 3);
  EXPECT_EQ(error.column(), 12);
  expect_readings(read_as<Depot>, {{R"({"Rovers":{}})", "1:11: Rovers: expected an array, found an object"},
                                   {R"({"Rovers":[7]})", "1:12: Rovers[0]: expected an object (Rover), found 7"},
                                   {"[]", "1:1: expected an object (Depot), found an array"}});
}

TEST(Reading, UnknownAndRepeatedKeysAreWarnings) {
  EXPECT_EQ(warnings_of(R"({"Rovers":[{"gaer":[1],"DockNumber":2,"DockNumber":3}],"Owner":{}})"),
            R"({"Rovers":[{"DockNumber":3,"gear":"Drive"}]}
1:13: Rovers[0].gaer: Rover has no field "gaer"; did you mean "gear"?
1:39: Rovers[0].DockNumber: the key "DockNumber" is repeated; its last value is taken
1:56: Owner: Depot has no field "Owner")");
  EXPECT_TRUE(fails(from_json<Rover>(R"({"gaer":1})", {.refuse_unknown_keys = true}), ErrorCode::unknown_key));
}

TEST(Reading, WhatIsNearlyAnEnvelopeDoesNotPassForAnObjectOfDefaults) {
  expect_refusals(read_as<Rover>,
                  {{R"({"$schema":"a.json","Type":"Rover","Body":{"DockNumber":7}})", R"(and not "$schema")"},
                   {R"({"Body":{"DockNumber":7},"Note":"","Type":"rover"})", R"(and not "Note")"},
                   {R"({"Type":"Rover","Body":"{\"DockNumber\":7}"})", "expected an object as the Body"},
                   {R"({"Type":"Rover","Body":{"Type":"Rover","Body":{"DockNumber":7}}})", "inside another"}});
  EXPECT_TRUE(fails(from_json<Rover>(R"({"Type":"letter","Body":"Dear all"})"), ErrorCode::unknown_key, {"no key"}));
}

TEST(Reading, StrictModeTakesExactKeysAndTypesOnly) {
  expect_refusals(read_as<Rover>,
                  {{R"({"dockNumber":1})", R"(did you mean "DockNumber"?)"},
                   {R"({"Other":1})", "has no field"},
                   {R"({"gear":"Park","gear":"Park"})", "is repeated"},
                   {R"({"DockNumber":"1"})", "expected an integer"},
                   {R"({"DockNumber":1.0})", "no fraction or exponent"},
                   {R"({"DockNumber":null})", "found null"},
                   {R"({"gear":"park"})", R"(did you mean "Park"?)"},
                   {R"({"gear":"EGear::Park"})", "is not a Gear"},
                   {R"x("(DockNumber=1)")x", "expected an object"}},
                  {.strict = true});
  EXPECT_EQ(read_as<Rover>(R"( {"gear": 9, "DockNumber": 2} )", {.strict = true}), R"({"DockNumber":2,"gear":9})");
  EXPECT_FALSE(from_json<std::chrono::milliseconds>(R"("00:00:01")", {.strict = true}));
}

TEST(Reading, AListTakesJsonLines) {
  using Rovers = std::vector<Rover>;
  expect_all_read_as(
      read_as<Rovers>, R"([{"DockNumber":2,"gear":"Drive"},{"DockNumber":3,"gear":"Drive"}])",
      {"{\"DockNumber\":2}\n{\"DockNumber\":3}", "\xEF\xBB\xBF{\"DockNumber\":2}\r\n\r\n{\"DockNumber\":3}\r\n",
       "```jsonl\n{\"DockNumber\":2}\n// a\n{\"DockNumber\":3}\n```"});
  EXPECT_TRUE(fails(from_json<Rovers>("{}\n{}\n{\"gear\":[]}"), ErrorCode::type_mismatch, {"3:9: gear: "}));
  const Scratch folder;
  put_contents(folder / "one.jsonl", "{}\n");
  EXPECT_EQ(load<Rovers>(folder / "one.jsonl")->size(), 1);
  using Rows = std::vector<std::vector<int>>;
  for (const char* text : {"[1,2]\n", "[[1,2]]"}) {
    put_contents(folder / "one.jsonl", text);
    EXPECT_EQ(load<Rows>(folder / "one.jsonl").value(), (Rows{{1, 2}}));
  }
}

TEST(Reading, EachLimitNamesItselfAndTheOptionThatRaisesIt) {
  const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_TRUE(succeeds(from_json<Value>(nested(512))));
  EXPECT_TRUE(fails(from_json<Value>(nested(513)), ErrorCode::limit, {"1:513: ", "512 levels", "max_depth"}));
  EXPECT_TRUE(fails(from_json<Rover>("{\"skipped\":" + nested(512) + "}"), ErrorCode::limit));
  const Value deep = from_json<Value>(nested(513), {.max_depth = 513}).value();
  EXPECT_TRUE(fails(to_json(deep), ErrorCode::limit, {"512 levels", "max_depth"}));
  EXPECT_EQ(text_or_message(to_json(deep, {.max_depth = 513})), nested(513));

  const Scratch folder;
  put_contents(folder / "a.json", "[1,2]");
  EXPECT_TRUE(fails(load<Value>(folder / "a.json", {.max_file = 4}), ErrorCode::limit, {"max_file, 4 bytes"}));
  EXPECT_TRUE(succeeds(load<Value>(folder / "a.json", {.max_file = 5})));
}

}  // namespace
}  // namespace waybill::test
