#include <waybill/core/result.hpp>

#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>

namespace waybill {
namespace {

TEST(Error, HoldsPlaceAndCauseInItsMessage) {
  const Error error(ErrorCode::syntax, "no good", {.source = "a.json", .line = 14, .column = 11, .path = "R[2].Gear"});
  EXPECT_EQ(error.message(), "a.json:14:11: R[2].Gear: no good");
  EXPECT_EQ(error.in("b.json").message(), "b.json:14:11: R[2].Gear: no good");
  EXPECT_EQ(Error("no good").message(), "no good");
}

TEST(Error, KeepsControlCharactersOutOfItsMessage) {
  EXPECT_EQ(Error(ErrorCode::syntax, "a\x1b[2J\n\xe9", {.path = "\a"}).message(), R"(\u0007: a\u001b[2J\n\xe9)");
}

TEST(Result, GivesTheValueOfATemporaryByValue) {
  static_assert(std::is_same_v<decltype(Result<std::string>("a").value()), std::string>);
  int sum = 0;
  for (const int number : *Result<std::vector<int>>(std::vector{1, 2, 3})) sum += number;
  EXPECT_EQ(sum, 6);
}

TEST(Result, ThrowsItsErrorForAMissingValue) {
  Result<std::unique_ptr<int>> result = std::make_unique<int>(4);
  EXPECT_EQ(**result, 4);
  result = Error("gone");
  EXPECT_FALSE(result);
  EXPECT_THROW(result.value(), Exception);
  EXPECT_THROW(Result<void>(result.error()).value(), Exception);
  EXPECT_EQ(Result<int>(result.error()).value_or(7), 7);
}

}  // namespace
}  // namespace waybill
