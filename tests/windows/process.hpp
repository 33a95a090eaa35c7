// Another program, with a pipe on each of its standard streams.
#pragma once

#include <windows.h>

#include <array>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace waybill::test {

/// It is killed when this is destroyed. Each pipe holds 1 MiB, so nothing needs to be read while the program runs.
class Process {
 public:
  Process(const std::filesystem::path& program, const std::wstring& arguments,
          const std::filesystem::path& folder = ".") {
    STARTUPINFOW start{};
    start.cb = sizeof start;
    start.dwFlags = STARTF_USESTDHANDLES;
    CreatePipe(&start.hStdInput, &input_, nullptr, 1 << 20);
    CreatePipe(&output_, &start.hStdOutput, nullptr, 1 << 20);
    CreatePipe(&errors_, &start.hStdError, nullptr, 1 << 20);
    const std::array theirs{start.hStdInput, start.hStdOutput, start.hStdError};
    for (HANDLE end : theirs) SetHandleInformation(end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);

    std::wstring line = L"\"" + std::filesystem::absolute(program).wstring() + L"\" " + arguments;
    const BOOL started =
        CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, folder.c_str(), &start, &process_);
    for (HANDLE end : theirs) CloseHandle(end);
    if (started == 0) throw std::runtime_error("cannot start " + program.string());
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    kill();
    for (HANDLE* handle : {&input_, &output_, &errors_, &process_.hProcess, &process_.hThread}) close(*handle);
  }

  void write(std::string_view bytes) const {
    DWORD written = 0;
    WriteFile(input_, bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr);
  }
  [[nodiscard]] std::string output_line() const { return read(output_, "\n"); }
  /// Waits for `words` on standard error, and gives the rest of their line.
  [[nodiscard]] std::string status_after(std::string_view words) const {
    read(errors_, words);
    const std::string rest = read(errors_, "\n");
    return rest.substr(0, rest.find('\n'));
  }
  void close_output() { close(output_); }

  struct Ending {
    DWORD status = 0;
    std::string output;
    std::string errors;
  };

  /// Gives it the last of its input, and waits for it to end.
  Ending finish(std::string_view input = {}) {
    if (!input.empty()) write(input);
    close(input_);
    Ending ending{.output = read(output_), .errors = read(errors_)};
    WaitForSingleObject(process_.hProcess, INFINITE);
    GetExitCodeProcess(process_.hProcess, &ending.status);
    return ending;
  }

  void kill() const {
    TerminateProcess(process_.hProcess, 9);
    WaitForSingleObject(process_.hProcess, INFINITE);
  }

 private:
  static void close(HANDLE& handle) {
    if (handle != nullptr) CloseHandle(handle);
    handle = nullptr;
  }

  /// Up to and with `end`, or all that comes.
  static std::string read(HANDLE pipe, std::string_view end = {}) {
    std::string text;
    std::array<char, 4096> piece{};
    for (DWORD count = 0; end.empty() || !text.ends_with(end); text.append(piece.data(), count)) {
      if (ReadFile(pipe, piece.data(), end.empty() ? DWORD{piece.size()} : 1, &count, nullptr) == 0) break;
    }
    return text;
  }

  HANDLE input_ = nullptr;
  HANDLE output_ = nullptr;
  HANDLE errors_ = nullptr;
  PROCESS_INFORMATION process_{};
};

}  // namespace waybill::test
