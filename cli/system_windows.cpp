#include "system.hpp"
#include "text/file_names.hpp"

#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>

namespace waybill::cli {
namespace {

std::atomic<bool> stop_requested{false};

HANDLE handle_of(int file) { return reinterpret_cast<HANDLE>(_get_osfhandle(file)); }

BOOL WINAPI on_control(DWORD /*event*/) {
  if (stop_requested.exchange(true)) return FALSE;
  CancelIoEx(handle_of(standard_input), nullptr);  // A read of the console would wait for Enter.
  return TRUE;
}

/// The console outlives the program, so it gets its code pages back.
class Utf8Console {
 public:
  Utf8Console() {
    SetConsoleCP(CP_UTF8);
    SetConsoleOutputCP(CP_UTF8);
  }
  Utf8Console(const Utf8Console&) = delete;
  Utf8Console& operator=(const Utf8Console&) = delete;
  ~Utf8Console() {
    SetConsoleCP(input_);
    SetConsoleOutputCP(output_);
  }

 private:
  UINT input_ = GetConsoleCP();
  UINT output_ = GetConsoleOutputCP();
};

}  // namespace

std::vector<std::string> start_process(std::span<char*> /*arguments*/) {
  for (const int file : {standard_input, standard_output, standard_error}) _setmode(file, _O_BINARY);
  static const Utf8Console console;
  for (const int file : {standard_output, standard_error}) {
    DWORD mode = 0;
    if (GetConsoleMode(handle_of(file), &mode) != 0) {
      SetConsoleMode(handle_of(file), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
  }

  int count = 0;
  wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (int i = 1; i < count; ++i) words.push_back(path_text(wide[i]));
  LocalFree(static_cast<void*>(wide));
  return words;
}

void catch_interrupts() { SetConsoleCtrlHandler(on_control, TRUE); }

bool interrupted() { return stop_requested; }

bool is_terminal(int file) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(file), &mode) != 0;
}

std::size_t terminal_width() {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (GetConsoleScreenBufferInfo(handle_of(standard_error), &screen) == 0) return 100;
  return static_cast<std::size_t>(screen.srWindow.Right - screen.srWindow.Left) + 1;
}

bool output_abandoned() { return false; }

int write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const int written =
        _write(file, bytes.data(), static_cast<unsigned>(std::min<std::size_t>(bytes.size(), 1U << 20)));
    if (written < 0) return errno != ENOSPC && GetFileType(handle_of(file)) == FILE_TYPE_PIPE ? EPIPE : errno;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return 0;
}

int open_for_reading(const std::filesystem::path& path) { return _wopen(path.c_str(), _O_RDONLY | _O_BINARY); }

std::int64_t read_some(int file, std::span<char> room) {
  return _read(file, room.data(), static_cast<unsigned>(room.size()));
}

bool wait_for_input(int file, std::chrono::milliseconds time) {
  HANDLE handle = handle_of(file);
  if (is_terminal(file)) return WaitForSingleObject(handle, static_cast<DWORD>(time.count())) != WAIT_TIMEOUT;
  if (GetFileType(handle) != FILE_TYPE_PIPE) return true;
  // A pipe cannot be waited on, only asked.
  const auto deadline = std::chrono::steady_clock::now() + time;
  for (DWORD waiting = 0; PeekNamedPipe(handle, nullptr, 0, nullptr, &waiting, nullptr) != 0 && waiting == 0;) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    Sleep(1);
  }
  return true;
}

void close_file(int file) { _close(file); }

// `tmpfile` may use the root of the drive, where only an administrator can write.
std::FILE* temporary_file() {
  std::array<wchar_t, MAX_PATH + 1> folder{};
  std::array<wchar_t, MAX_PATH + 1> path{};
  if (GetTempPathW(MAX_PATH + 1, folder.data()) != 0 && GetTempFileNameW(folder.data(), L"way", 0, path.data()) != 0) {
    return _wfopen(path.data(), L"w+bTD");
  }
  errno = GetLastError() == ERROR_ACCESS_DENIED ? EACCES : ENOENT;
  return nullptr;
}

}  // namespace waybill::cli
