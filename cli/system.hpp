// All that the program asks of the operating system, apart from links and whole files.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace waybill::cli {

inline constexpr int standard_input = 0;
inline constexpr int standard_output = 1;
inline constexpr int standard_error = 2;

#ifdef _WIN32
inline constexpr std::string_view end_of_input_key = "Ctrl-Z";
#else
inline constexpr std::string_view end_of_input_key = "Ctrl-D";
#endif

/// Makes the standard streams binary, and a failed write an error instead of a signal. Gives the arguments after the
/// program's name, as UTF-8.
std::vector<std::string> start_process(std::span<char*> arguments);

/// From now on Ctrl-C, or a request to terminate, only sets `interrupted`. A second one ends the program at once.
void catch_interrupts();
bool interrupted();

bool is_terminal(int file);
/// In columns. A guess, if standard error is no terminal.
std::size_t terminal_width();
/// Whether standard output is a pipe that nobody reads any more. Not every system can tell before a write.
bool output_abandoned();

/// Gives 0, or an `errno`.
int write_all(int file, std::string_view bytes);

// These give -1 and set `errno` if they fail.
int open_for_reading(const std::filesystem::path& path);
std::int64_t read_some(int file, std::span<char> room);

/// False if `read_some` would still block.
bool wait_for_input(int file, std::chrono::milliseconds time);
void close_file(int file);

/// A binary file that goes when it is closed. Gives null and sets `errno` if it fails.
std::FILE* temporary_file();

}  // namespace waybill::cli
