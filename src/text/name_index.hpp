#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace waybill {

/// A quick hash, for tables that a peer cannot fill with collisions.
std::size_t hash_of_name(std::string_view name) noexcept;

/// Finds the number that a name stands for, by its exact spelling or by its fold.
class NameIndex {
 public:
  static constexpr std::uint32_t none = 0xFFFFFFFF;
  /// The answer where one spelling stands for two numbers.
  static constexpr std::uint32_t several = none - 1;

  void add(std::string_view name, std::uint32_t number);
  /// Adds a spelling that never counts as exact.
  void add_loose(std::string_view name, std::uint32_t number);

  [[nodiscard]] std::uint32_t exact(std::string_view name) const noexcept { return exact_.find(name); }
  [[nodiscard]] std::uint32_t loose(std::string_view name) const;
  /// Every number that `name` matches loosely.
  [[nodiscard]] std::vector<std::uint32_t> all_loose(std::string_view name) const;

 private:
  class Table {
   public:
    void add(std::string_view name, std::uint32_t number);
    [[nodiscard]] std::uint32_t find(std::string_view name) const noexcept;

   private:
    struct Slot {
      std::string name;
      std::array<std::uint64_t, 2> ends{};
      std::uint32_t number = none;
    };
    [[nodiscard]] std::size_t place_of(std::string_view name) const noexcept;

    std::vector<Slot> slots_{4};
    std::size_t used_ = 0;
  };

  Table exact_;
  Table loose_;
  std::vector<std::pair<std::string, std::uint32_t>> folds_;
};

}  // namespace waybill
