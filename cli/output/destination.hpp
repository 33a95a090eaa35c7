#pragma once

#include <filesystem>
#include <string>

#include <waybill/core/result.hpp>

namespace waybill::cli {

/// The file of `-o`, for output that is too large to gather first. It is written under another name, and takes the
/// place of any older file only at `keep`. A device or a pipe is written in place.
class Destination {
 public:
  explicit Destination(const std::string& name);
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination();

  /// Fails if it is the file that the command reads, or could not be written.
  [[nodiscard]] Result<void> check(const std::string& input) const;
  /// Where to write.
  [[nodiscard]] const std::filesystem::path& path() const noexcept { return spare_.empty() ? target_ : spare_; }
  Result<void> keep();

 private:
  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path spare_;
};

}  // namespace waybill::cli
