#include "core/name_index.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/names.hpp"

namespace waybill {

std::size_t hash_of_name(std::string_view name) noexcept {
  std::uint64_t hash = name.size();
  const auto mix = [&hash](std::uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 32;
  };
  std::uint64_t word = 0;
  for (; name.size() >= sizeof word; name.remove_prefix(sizeof word)) {
    std::memcpy(&word, name.data(), sizeof word);
    mix(word);
  }
  for (const char c : name) word = (word << 8) | static_cast<unsigned char>(c);
  mix(word);
  mix(0);
  return static_cast<std::size_t>(hash);
}

std::size_t NameIndex::Table::place_of(std::string_view name) const noexcept {
  for (std::size_t probe = hash_of_name(name);; ++probe) {
    const std::size_t place = probe & (slots_.size() - 1);
    if (slots_[place].number == none || slots_[place].name == name) return place;
  }
}

std::uint32_t NameIndex::Table::find(std::string_view name) const noexcept { return slots_[place_of(name)].number; }

void NameIndex::Table::add(std::string_view name, std::uint32_t number) {
  if (Slot& slot = slots_[place_of(name)]; slot.number != none) {
    if (slot.number != number) slot.number = several;
    return;
  }
  if (++used_ * 3 > slots_.size()) {
    for (Slot& old : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
      const std::size_t place = place_of(old.name);
      if (old.number != none) slots_[place] = std::move(old);
    }
  }
  slots_[place_of(name)] = {std::string(name), number};
}

void NameIndex::add(std::string_view name, std::uint32_t number) {
  exact_.add(name, number);
  add_loose(name, number);
}

void NameIndex::add_loose(std::string_view name, std::uint32_t number) {
  std::string folded = fold(name);
  if (folded.empty()) return;
  loose_.add(folded, number);
  folds_.emplace_back(std::move(folded), number);
}

std::uint32_t NameIndex::loose(std::string_view name) const { return loose_.find(fold(name)); }

std::vector<std::uint32_t> NameIndex::all_loose(std::string_view name) const {
  const std::string folded = fold(name);
  std::vector<std::uint32_t> numbers;
  for (const auto& [spelling, number] : folds_) {
    if (spelling == folded && std::ranges::find(numbers, number) == numbers.end()) numbers.push_back(number);
  }
  return numbers;
}

}  // namespace waybill
