// Data to standard output, and status to standard error. Any thread may call these.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <waybill/core/result.hpp>

#include "arguments.hpp"

namespace waybill::cli {

using Clock = std::chrono::steady_clock;

/// Takes `--color`, `--quiet` and `NO_COLOR` into account.
void set_up_console(const Arguments& arguments);
bool output_has_colour();

/// Writes at once. The error's code is `closed` if the reader of a pipe has gone, which is no failure.
Result<void> print(std::string_view data);
/// For the one and only output of a command, which goes to the file `-o` names if there is one.
Exit print_last(std::string_view data, std::string_view file = {});

// Whatever these are given reaches the terminal as plain text.

void note(std::string_view line);
/// A line that scripts wait for, so `--quiet` does not hide it.
void announce(std::string_view line);
void warn(std::string_view line);
/// `excerpt` comes from `excerpt_of`.
void report(const Error& error, std::string_view excerpt = {});
/// Reports the error, and gives the exit status for its kind.
Exit fail(const Error& error, std::string_view excerpt = {});

/// On a terminal, a line that is redrawn until something else is printed. Work that ends quickly never shows one.
void show_progress(std::string_view line, std::optional<double> fraction = {});
/// The same, for one step that is known to be long.
void start_progress(std::string_view line);
/// Whether a line would be drawn now, and so is worth wording.
bool progress_is_due();

/// `1 message`, `2 messages`.
std::string counted(std::uint64_t count, std::string_view noun);
/// `120 bytes`, `1.5 MiB`.
std::string rough_size(std::uint64_t bytes);

/// Lets a burst of lines through, and then a few a second, so that a flood of them cannot bury the rest.
class Throttle {
 public:
  bool admits();

 private:
  static constexpr double burst = 50;
  static constexpr double each_second = 2;

  double allowance_ = burst;
  Clock::time_point last_ = Clock::now();
  std::uint64_t withheld_ = 0;
};

}  // namespace waybill::cli
