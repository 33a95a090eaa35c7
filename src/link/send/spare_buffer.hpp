#pragma once

#include <atomic>
#include <cstddef>

#include <waybill/core/buffer.hpp>

namespace waybill::links {

/// Memory that a link keeps for writing JSON in. A thread that finds it taken uses some of its own instead of waiting.
class SpareBuffer {
 public:
  class Loan {
   public:
    explicit Loan(SpareBuffer& spare) noexcept
        : spare_(spare.taken_.exchange(true, std::memory_order_acquire) ? nullptr : &spare) {}
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() {
      if (spare_ == nullptr) return;
      if (spare_->buffer_.capacity() > most_kept) spare_->buffer_ = Buffer();
      spare_->buffer_.clear();
      spare_->taken_.store(false, std::memory_order_release);
    }

    Buffer& operator*() noexcept { return spare_ != nullptr ? spare_->buffer_ : own_; }

   private:
    SpareBuffer* spare_;
    Buffer own_;
  };

 private:
  static constexpr std::size_t most_kept = std::size_t{4} << 20;

  std::atomic<bool> taken_{false};
  Buffer buffer_;
};

}  // namespace waybill::links
