// Running the two ends of a measurement, each in a fresh process.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace delivery {

/// Where the two processes run. A round trip depends on that more than on anything else.
enum class Cores : std::uint8_t { any, one_each, shared };

using Clock = std::chrono::steady_clock;

/// Tells the client where to connect, and so starts it.
using Announce = std::function<void(std::string_view address)>;

/// One end gives the figure, and the other 0.
struct Ends {
  std::function<double(const Announce& announce)> server;
  std::function<double(const std::string& address)> client;
};

/// Exits if either end fails.
double measure(const Ends& ends, Cores cores);

/// Exits with the reason unless the condition holds.
void require(bool condition, std::string_view what);

double median(std::vector<double> figures);

/// Messages that carry their number at both ends, so that a loss, a repeat or a wrong boundary shows.
class Numbered {
 public:
  explicit Numbered(std::size_t size) : bytes_(size, 'x') {}

  std::string_view next() {
    std::memcpy(bytes_.data(), &number_, sizeof number_);
    std::memcpy(bytes_.data() + bytes_.size() - sizeof number_, &number_, sizeof number_);
    ++number_;
    return bytes_;
  }
  void expect(const void* data, std::size_t size) {
    if (std::string_view(static_cast<const char*>(data), size) != next()) require(false, "a message is wrong");
  }

 private:
  std::string bytes_;
  std::uint64_t number_ = 0;
};

/// Messages a second at the receiver. The first tenth warms up.
class Rate {
 public:
  explicit Rate(std::size_t count) : count_(count), warm_(count / 10) {}

  /// True for the last message.
  bool count_one() {
    if (++seen_ == warm_) start_ = Clock::now();
    if (seen_ == count_) end_ = Clock::now();
    return seen_ == count_;
  }
  [[nodiscard]] double figure() const {
    require(seen_ == count_, "messages are missing");
    return static_cast<double>(count_ - warm_) / std::chrono::duration<double>(end_ - start_).count();
  }

 private:
  std::size_t count_;
  std::size_t warm_;
  std::size_t seen_ = 0;
  Clock::time_point start_;
  Clock::time_point end_;
};

/// The median time between one reply and the next, in nanoseconds.
class Trips {
 public:
  explicit Trips(std::size_t count) : count_(count) { times_.reserve(count); }

  /// True for the last reply.
  bool count_one() {
    const Clock::time_point now = Clock::now();
    times_.push_back(std::chrono::duration<double, std::nano>(now - last_).count());
    last_ = now;
    return times_.size() == count_;
  }
  [[nodiscard]] double figure() const {
    require(times_.size() == count_, "replies are missing");
    return median(times_);
  }

 private:
  std::size_t count_;
  std::vector<double> times_;
  Clock::time_point last_ = Clock::now();
};

}  // namespace delivery
