// As in ObjectDeliverer: a mapping called NAME, and a mutex called NAME + "MUTEX".
#include <windows.h>

#include <algorithm>
#include <system_error>

#include "core/files.hpp"
#include "text/text.hpp"
#include "transport/slot/region.hpp"

namespace waybill::transport {
namespace {

class MappedRegion final : public SlotRegion {
 public:
  ~MappedRegion() override {
    if (view_ != nullptr) UnmapViewOfFile(view_);
    if (mapping_ != nullptr) CloseHandle(mapping_);
    if (mutex_ != nullptr) CloseHandle(mutex_);
  }

  Result<void> open(const std::string& name, std::size_t size) {
    const std::wstring wide = path_from_utf8(name).wstring();
    mutex_ = CreateMutexW(nullptr, FALSE, (wide + L"MUTEX").c_str());
    if (mutex_ == nullptr) return failure(name);
    mapping_ =
        CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, 0, static_cast<DWORD>(size), wide.c_str());
    if (mapping_ == nullptr) return failure(name);
    view_ = static_cast<char*>(MapViewOfFile(mapping_, FILE_MAP_READ | FILE_MAP_WRITE, 0, 0, 0));
    MEMORY_BASIC_INFORMATION extent{};
    if (view_ == nullptr || VirtualQuery(view_, &extent, sizeof extent) == 0) return failure(name);
    // Windows tells the size of an existing mapping only to the page, so a larger one is taken to be as asked for.
    size_ = std::min<std::size_t>(size, extent.RegionSize);
    return {};
  }

  [[nodiscard]] std::size_t size() const noexcept override { return size_; }

  Locking try_lock() noexcept override {
    const DWORD outcome = WaitForSingleObject(mutex_, 0);
    if (outcome == WAIT_ABANDONED) return Locking::abandoned;
    return outcome == WAIT_OBJECT_0 ? Locking::locked : Locking::busy;
  }
  void unlock() noexcept override { ReleaseMutex(mutex_); }

  bool read(std::size_t offset, std::span<char> room) noexcept override {
    std::copy_n(view_ + offset, room.size(), room.data());
    return true;
  }
  bool write(std::size_t offset, std::string_view bytes) noexcept override {
    std::copy_n(bytes.data(), bytes.size(), view_ + offset);
    return true;
  }

 private:
  static Error failure(const std::string& name) {
    const std::error_code fault(static_cast<int>(GetLastError()), std::system_category());
    return {ErrorCode::connection, concat("cannot open the shared memory ", name, ": ", fault.message())};
  }

  HANDLE mutex_ = nullptr;
  HANDLE mapping_ = nullptr;
  char* view_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace

Result<std::unique_ptr<SlotRegion>> SlotRegion::open(const std::string& name, std::size_t size) {
  auto region = std::make_unique<MappedRegion>();
  if (const Result<void> opened = region->open(name, size); !opened) return opened.error();
  return region;
}

}  // namespace waybill::transport
