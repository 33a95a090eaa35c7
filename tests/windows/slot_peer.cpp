// The other side of `shm-slot:`, in plain Win32: slot_peer NAME. It has the plugin's layout and default size, obeys
// one command a line, and answers each with a line.
//
//   lock, unlock   take and release the mutex
//   put TEXT       write TEXT as the next message, with a size header and a NUL
//   get            print the count, the length and the packet in hexadecimal
#include <windows.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <string>

namespace {

void put(unsigned char* slot, const std::string& text) {
  const auto body = static_cast<std::int32_t>(text.size() + 1);
  const std::int32_t length = body + 4;
  slot[0] = static_cast<unsigned char>(slot[0] % 255 + 1);
  std::memcpy(slot + 1, &length, 4);
  for (int i = 0; i < 4; ++i) slot[5 + i] = static_cast<unsigned char>(body >> (24 - 8 * i));
  std::memcpy(slot + 9, text.c_str(), text.size() + 1);
}

void get(const unsigned char* slot) {
  std::int32_t length = 0;
  std::memcpy(&length, slot + 1, 4);
  std::printf("%d %d ", slot[0], length);
  for (int i = 0; i < length; ++i) std::printf("%02x", slot[5 + i]);
}

}  // namespace

int wmain(int count, wchar_t** words) {
  if (count != 2) return 2;
  const std::wstring name = words[1];
  HANDLE mutex = CreateMutexW(nullptr, FALSE, (name + L"MUTEX").c_str());
  HANDLE mapping = CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, 0, 1024 + 5, name.c_str());
  auto* slot = static_cast<unsigned char*>(MapViewOfFile(mapping, FILE_MAP_ALL_ACCESS, 0, 0, 0));
  if (mutex == nullptr || slot == nullptr) return 1;

  for (std::string line; std::getline(std::cin, line);) {
    WaitForSingleObject(mutex, INFINITE);
    if (line == "unlock") ReleaseMutex(mutex);
    if (line.starts_with("put ")) put(slot, line.substr(4));
    if (line == "get") get(slot);
    if (line != "lock") ReleaseMutex(mutex);
    std::puts("");
    std::fflush(stdout);
  }
  return 0;
}
