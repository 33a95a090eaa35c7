#include "output/console.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <utility>

#include <waybill/core/files.hpp>

#include "system.hpp"
#include "text/file_names.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view erase_line = "\r\x1b[K";

struct Console {
  bool quiet = false;
  bool output_colour = false;
  bool status_colour = false;
  bool output_is_terminal = false;
  bool shows_progress = false;
  std::atomic<Clock::time_point> progress_due{};
  /// Guards standard error, and standard output where that is a terminal too.
  std::mutex mutex;
  bool progress_drawn = false;
};

Console console;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void erase_progress() {
  if (std::exchange(console.progress_drawn, false)) (void)write_all(standard_error, erase_line);
}

void say(std::string_view label, std::string_view colour, std::string_view line, std::string_view excerpt = {}) {
  std::string text(label);
  if (console.status_colour && !label.empty()) text = concat("\x1b[", colour, 'm', label, "\x1b[0m");
  text += concat(label.empty() ? "" : " ", printable(line), '\n', excerpt);
  const std::lock_guard lock(console.mutex);
  erase_progress();
  (void)write_all(standard_error, text);
}

}  // namespace

void set_up_console(const Arguments& arguments) {
  const bool capable = environment("TERM") != "dumb";
  const bool wanted = arguments.color != "never" && environment("NO_COLOR").empty() && capable;
  console.quiet = arguments.quiet;
  console.output_is_terminal = is_terminal(standard_output);
  console.output_colour = arguments.color == "always" || (wanted && console.output_is_terminal);
  console.status_colour = arguments.color == "always" || (wanted && is_terminal(standard_error));
  console.shows_progress = capable && !arguments.quiet && is_terminal(standard_error);
  console.progress_due = Clock::now() + 500ms;
}

bool output_has_colour() { return console.output_colour; }

Result<void> print(std::string_view data) {
  std::unique_lock lock(console.mutex, std::defer_lock);
  if (console.output_is_terminal) {
    lock.lock();
    erase_progress();
  }
  const int fault = write_all(standard_output, data);
  if (fault == 0) return {};
  return Error(fault == EPIPE ? ErrorCode::closed : ErrorCode::io,
               concat("cannot write to standard output: ", std::generic_category().message(fault)));
}

Exit print_last(std::string_view data, std::string_view file) {
  const bool to_file = !file.empty() && file != "-";
  if (to_file) catch_interrupts();  // Or Ctrl-C would leave a temporary file behind.
  if (const std::lock_guard lock(console.mutex); console.progress_drawn) erase_progress();
  const Result<void> written = to_file ? save_bytes(data, path_from_utf8(file)) : print(data);
  return written || written.error().code() == ErrorCode::closed ? Exit::done : fail(written.error());
}

void note(std::string_view line) {
  if (!console.quiet) say("", "", line);
}

void announce(std::string_view line) { say("", "", line); }

void warn(std::string_view line) {
  if (!console.quiet) say("warning:", "1;33", line);
}

void report(const Error& error, std::string_view excerpt) { say("error:", "1;31", error.message(), excerpt); }

Exit fail(const Error& error, std::string_view excerpt) {
  report(error, excerpt);
  return error.code() == ErrorCode::invalid_argument ? Exit::usage : Exit::failed;
}

bool progress_is_due() { return console.shows_progress && Clock::now() >= console.progress_due.load(); }

void show_progress(std::string_view line, std::optional<double> fraction) {
  if (!progress_is_due()) return;
  console.progress_due = Clock::now() + 200ms;
  std::string text;
  if (fraction) {
    constexpr std::size_t cells = 20;
    const auto percent = static_cast<std::size_t>(std::clamp(*fraction, 0.0, 1.0) * 100);
    const std::size_t filled = percent * cells / 100;
    text = concat('[', std::string(filled, '#'), std::string(cells - filled, '.'), "] ", percent, "% ");
  }
  // A line that wrapped could not be erased.
  text = shortened(text + printable(line), std::max<std::size_t>(terminal_width(), 8) - 5);
  const std::lock_guard lock(console.mutex);
  console.progress_drawn = true;
  (void)write_all(standard_error, concat(erase_line, text));
}

void start_progress(std::string_view line) {
  console.progress_due = Clock::now();
  show_progress(line);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

std::string rough_size(std::uint64_t bytes) {
  if (bytes < (1U << 20)) return counted(bytes, "byte");
  const bool huge = bytes >= (1U << 30);
  const std::uint64_t tenths = (bytes >> (huge ? 20 : 10)) * 10 / 1024;
  return concat(tenths / 10, '.', tenths % 10, huge ? " GiB" : " MiB");
}

bool Throttle::admits() {
  const Clock::time_point now = Clock::now();
  const std::chrono::duration<double> passed = now - std::exchange(last_, now);
  allowance_ = std::min(burst, allowance_ + (passed.count() * each_second));
  if (allowance_ < 1) {
    if (withheld_++ == 0) note("(more lines like these come too quickly to show them all)");
    return false;
  }
  if (allowance_ >= burst) withheld_ = 0;
  allowance_ -= 1;
  return true;
}

}  // namespace waybill::cli
