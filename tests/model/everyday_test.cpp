// Types of the standard's and of Boost that need no code, and converters of unusual types.
#include <bitset>
#include <complex>
#include <mutex>
#include <queue>
#include <stack>

#include <boost/circular_buffer.hpp>
#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <boost/optional.hpp>

#include "model/both_paths.hpp"

namespace {
class Guarded {
 public:
  std::mutex lock;
  int value = 0;
};
struct Digest {
  int secret = 0;
};
}  // namespace

template <>
struct waybill::Converter<Guarded> {
  using As = int;
  static As to(const Guarded& guarded) { return guarded.value; }
  static Result<void> from(As value, Guarded& guarded) { return guarded.value = value, Result<void>(); }
};

template <>
struct waybill::Converter<Digest> {
  using As = std::string;
  static As to(const Digest& /*digest*/) { return "hidden"; }
};

namespace waybill::test {
namespace {

using enum ErrorCode;

struct Standard {
  std::atomic<int> count{1};
  std::bitset<4> bits;
  std::complex<double> phase;
  std::chrono::year_month_day date{};
  std::queue<int> queue;
  std::stack<std::string> stack;
  Guarded guarded;
};

TEST(EverydayTypes, OfTheStandardTravel) {
  const std::string text =
      R"({"count":7,"bits":"0101","phase":[1,-2.5],"date":"2031-04-25","queue":[1,2],"stack":["a","b"],"guarded":3})";
  EXPECT_EQ(taken<Standard>(text), text);
  const Result<Standard> read = from_json<Standard>(text);
  EXPECT_EQ(read->queue.front(), 1);
  EXPECT_EQ(read->stack.top(), "b");
  EXPECT_TRUE(read->bits[0]);
  EXPECT_TRUE(travels_as(std::chrono::year_month_day(), R"("0000-00-00")"));
  EXPECT_TRUE(is_refused<Standard>(R"({"bits":"10101"})", out_of_range, {"bits"}));
  EXPECT_TRUE(is_refused<Standard>(R"({"bits":"012"})", type_mismatch));
  EXPECT_TRUE(is_refused<Standard>(R"({"date":"2031-04-25T10:00:00Z"})", out_of_range, {"time of day"}));
  EXPECT_TRUE(fails(to_json(std::chrono::year(2031) / 2 / 30), out_of_range));
  Standard updated;
  EXPECT_TRUE(succeeds(update_from_json(updated, text)));
  EXPECT_EQ(json(updated), text);
}

struct Views {
  std::string_view text = "a";
  const char* name = "b";
  const char* none = nullptr;
  std::span<const int> numbers;
  Digest digest;
};

TEST(EverydayTypes, ThatAreViewsAreOnlyWritten) {
  const std::array<int, 2> numbers{1, 2};
  EXPECT_EQ(json(Views{.numbers = numbers, .digest = {}}),
            R"({"text":"a","name":"b","none":null,"numbers":[1,2],"digest":"hidden"})");
  EXPECT_EQ(json(std::as_bytes(std::span("a", 1))), R"("YQ==")");
  EXPECT_TRUE(is_refused<Views>(R"({"text":"a"})", bad_class, {"text", "only be written"}));
  EXPECT_TRUE(is_refused<Views>(R"({"numbers":[1]})", bad_class));
}

struct Boosted {
  boost::container::small_vector<std::string, 1> small;
  boost::container::static_vector<int, 2> fixed;
  boost::circular_buffer<int> ring;
  boost::optional<int> maybe;
};

TEST(EverydayTypes, OfBoostLoseNothing) {
  const std::string text = R"({"small":["a","b"],"fixed":[1,2],"ring":[1,2,3],"maybe":4})";
  EXPECT_EQ(taken<Boosted>(text), text);
  EXPECT_TRUE(travels_as(Boosted(), R"({"small":[],"fixed":[],"ring":[],"maybe":null})"));
  EXPECT_TRUE(is_refused<Boosted>(R"({"fixed":[1,2,3]})", out_of_range, {"fixed", "capacity"}));
}

TEST(EverydayTypes, ListsOfSmallNumbersTakeBase64) {
  EXPECT_EQ(taken<std::vector<std::uint8_t>>(R"("AQID")"), "[1,2,3]");
  EXPECT_EQ((taken<std::array<std::uint8_t, 3>>(R"("AQID")")), "[1,2,3]");
  EXPECT_TRUE(is_refused<std::vector<std::uint8_t>>(R"("1234")", ambiguous));
}

}  // namespace
}  // namespace waybill::test
