// Files for tests: the outside data, and scratch folders.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

/// Skips the test, saying so, where the outside test files are absent.
#define SKIP_WITHOUT_DATA()                         \
  if (!std::filesystem::exists(WAYBILL_DATA_DIR))   \
  GTEST_SKIP() << "the outside test files are not " \
                  "in " WAYBILL_DATA_DIR

namespace waybill::test {

inline std::filesystem::path data_path(std::string_view name) { return std::filesystem::path(WAYBILL_DATA_DIR) / name; }

inline std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

inline void put_contents(const std::filesystem::path& path, std::string_view text) {
  std::ofstream(path, std::ios::binary) << text;
}

/// An empty folder that is removed with its contents.
class Scratch {
 public:
  Scratch() { std::filesystem::create_directories(path_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("waybill-" + std::to_string(std::random_device()()));
};

}  // namespace waybill::test
