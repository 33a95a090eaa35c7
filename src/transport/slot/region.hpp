// The named memory and lock behind `shm-slot:`. region_posix.cpp and region_windows.cpp each supply them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <waybill/core/result.hpp>

namespace waybill::transport {

class SlotRegion {
 public:
  enum class Locking : std::uint8_t {
    busy,
    locked,
    abandoned,  ///< Locked, but the last holder died, perhaps in mid-write.
  };

  /// Joins the region of this name, or creates it with `size` zero bytes.
  static Result<std::unique_ptr<SlotRegion>> open(const std::string& name, std::size_t size);

  SlotRegion() = default;
  SlotRegion(const SlotRegion&) = delete;
  SlotRegion& operator=(const SlotRegion&) = delete;
  virtual ~SlotRegion() = default;

  /// That of a region that existed may differ from the one asked for.
  [[nodiscard]] virtual std::size_t size() const noexcept = 0;
  /// The same thread must unlock.
  virtual Locking try_lock() noexcept = 0;
  virtual void unlock() noexcept = 0;
  virtual bool read(std::size_t offset, std::span<char> room) noexcept = 0;
  virtual bool write(std::size_t offset, std::string_view bytes) noexcept = 0;
};

}  // namespace waybill::transport
