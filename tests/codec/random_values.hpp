// A value of every type that holds no reference, and a way to fill it at random.
#pragma once

#include <bit>
#include <cmath>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <random>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include <waybill/json.hpp>

namespace waybill::test {

enum class Colour : std::int16_t { red = -3, green, blue = 200 };
enum class Access : std::uint32_t { read = 1, write = 2, admin = 1U << 31 };
WAYBILL_FLAGS(Access, read, write, admin);

template <class T>
struct Box {
  T content{};
  bool operator==(const Box&) const = default;
};

class Token {
 public:
  explicit Token(std::string text = "") : text_(std::move(text)) {}
  [[nodiscard]] const std::string& text() const { return text_; }
  auto operator<=>(const Token&) const = default;

 private:
  std::string text_;
};

using Nanoseconds = std::chrono::sys_time<std::chrono::nanoseconds>;
using Choice = std::variant<std::monostate, bool, std::int8_t, std::int64_t, float, double, std::string, Colour, Token,
                            Box<int>, Box<std::string>, std::vector<int>, std::map<std::string, int>>;

struct Values {
  std::tuple<bool, char, std::uint8_t, std::int16_t, std::uint16_t, int, unsigned, std::int64_t, std::uint64_t> wholes;
  std::tuple<float, double, long double> reals;
  std::tuple<std::string, std::u8string, std::u16string, std::u32string, std::wstring, std::filesystem::path> texts;
  std::tuple<std::chrono::milliseconds, std::chrono::duration<double>, Nanoseconds> times;
  std::pair<Colour, Access> enums;
  std::int16_t grid[2][2] = {};
  std::array<std::byte, 3> digest{};
  std::vector<std::byte> bytes;
  std::vector<bool> bits;
  std::deque<Choice> choices;
  std::list<std::optional<std::optional<std::string>>> maybes;
  std::forward_list<float> samples;
  std::set<Token> tokens;
  std::multiset<std::int8_t> repeats;
  std::unordered_set<std::uint64_t> serials;
  std::map<std::string, std::string> names;
  std::map<Colour, std::map<bool, int>> tables;
  std::unordered_map<std::int64_t, Box<int>> boxes;
  std::multimap<std::string, int> pairs;
  std::optional<Value> anything;
  std::vector<Values> more;

  bool operator==(const Values&) const = default;
};

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}
  std::size_t below(std::size_t bound) { return bits_() % bound; }

  template <class T>
  T any() {
    T value{};
    fill(value);
    return value;
  }

  template <class T>
  void fill(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = below(2) == 0;
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      const std::uint64_t bits = bits_();
      value = static_cast<T>(bits >> (below(2) * below(64)));
      if constexpr (std::is_same_v<T, Colour>) value = below(2) == 0 ? Colour::green : value;
    } else if constexpr (std::is_floating_point_v<T>) {
      const double raw = below(2) == 0 ? std::bit_cast<double>(bits_()) : static_cast<double>(below(999)) / 8;
      value = static_cast<T>(std::abs(raw) < std::numeric_limits<T>::max() ? raw : INFINITY);
    } else if constexpr (requires { value.count(); }) {
      value = T(any<typename T::rep>());
    } else if constexpr (requires { value.c_str(); }) {
      value = word<typename T::value_type>();
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
      std::apply([this](auto&... parts) { (this->fill(parts), ...); }, value);
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (std::size_t n = below(3); n > 0; --n)
        value.insert(any<std::pair<typename T::key_type, typename T::mapped_type>>());
    } else if constexpr (requires { value.before_begin(); }) {
      for (std::size_t n = below(4); n > 0; --n) value.push_front(any<typename T::value_type>());
    } else {
      for (std::size_t n = below(4); n > 0; --n) value.insert(value.end(), any<typename T::value_type>());
    }
  }
  template <class T>
  void fill(std::optional<T>& value) {
    if (below(3) != 0) fill(value.emplace());
  }
  template <class T>
  void fill(Box<T>& box) {
    fill(box.content);
  }
  template <class... Types>
  void fill(std::variant<Types...>& value) {
    std::size_t index = below(sizeof...(Types));
    ((index-- == 0 ? fill(value.template emplace<Types>()) : void()), ...);
  }
  void fill(std::monostate& /*nothing*/) {}
  void fill(Token& token) { token = Token(any<std::string>()); }
  void fill(Nanoseconds& time) { time = Nanoseconds(any<std::chrono::nanoseconds>()); }
  void fill(Value& value) {
    const std::size_t kind = below(5);
    if (kind == 1) value = any<std::int64_t>();
    if (kind == 2) value = any<std::string>();
    if (kind == 3) fill(value.push_back({}));
    if (kind == 4) fill(value[any<std::string>()]);
  }
  void fill(Values& v) {
    auto members =
        std::tie(v.wholes, v.reals, v.texts, v.times, v.enums, v.grid[1][0], v.digest, v.bytes, v.bits, v.choices,
                 v.maybes, v.samples, v.tokens, v.repeats, v.serials, v.names, v.tables, v.boxes, v.pairs, v.anything);
    fill(members);
    if (below(4) == 0) fill(v.more.emplace_back());
  }

 private:
  template <class Unit>
  std::basic_string<Unit> word() {
    const std::filesystem::path text = words[below(std::size(words))];
    if constexpr (std::is_same_v<Unit, wchar_t>) {
      const std::u32string units = text.u32string();
      return {units.begin(), units.end()};
    } else {
      return text.string<Unit>();
    }
  }

  /// Many of these mean something else in some place.
  static constexpr const char8_t* words[] = {
      u8"",       u8"None",   u8"null", u8"NaN",  u8"1",     u8"$id",         u8"$ref",
      u8"$value", u8"$index", u8"Type", u8"Body", u8"green", u8"\"\\\n\x01/", u8"Ωμ 🤖 longer than sixteen bytes"};
  std::mt19937_64 bits_;
};

}  // namespace waybill::test

template <>
struct waybill::Converter<waybill::test::Token> {
  using As = std::string;
  static As to(const test::Token& token) { return token.text(); }
  static Result<test::Token> from(As text) { return test::Token(std::move(text)); }
};
