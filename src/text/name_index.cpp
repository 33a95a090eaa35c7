#include "text/name_index.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "text/names.hpp"

namespace waybill {

namespace {

template <class Word>
std::uint64_t word_at(const char* at) noexcept {
  Word word = 0;
  std::memcpy(&word, at, sizeof word);
  return word;
}

/// The first and last bytes of a name, which with its size are all of a name of up to 16 bytes.
inline std::array<std::uint64_t, 2> ends_of(std::string_view name) noexcept {
  const char* first = name.data();
  const std::size_t size = name.size();
  if (size >= 8) return {word_at<std::uint64_t>(first), word_at<std::uint64_t>(first + size - 8)};
  if (size >= 4) return {word_at<std::uint32_t>(first), word_at<std::uint32_t>(first + size - 4)};
  if (size >= 2) return {word_at<std::uint16_t>(first), word_at<std::uint16_t>(first + size - 2)};
  return {size != 0 ? word_at<std::uint8_t>(first) : 0, 0};
}

inline std::size_t hash_with_ends(std::string_view name, std::array<std::uint64_t, 2> ends) noexcept {
  const auto mix = [](std::uint64_t hash, std::uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 32);
  };
  std::uint64_t hash = mix(name.size(), ends[0]);
  for (std::size_t at = 8; at + 8 < name.size(); at += 8) hash = mix(hash, word_at<std::uint64_t>(name.data() + at));
  return static_cast<std::size_t>(mix(mix(hash, ends[1]), 0));
}

}  // namespace

std::size_t hash_of_name(std::string_view name) noexcept { return hash_with_ends(name, ends_of(name)); }

inline std::size_t NameIndex::Table::place_of(std::string_view name) const noexcept {
  const std::array<std::uint64_t, 2> ends = ends_of(name);
  for (std::size_t probe = hash_with_ends(name, ends);; ++probe) {
    const std::size_t place = probe & (slots_.size() - 1);
    const Slot& slot = slots_[place];
    const bool alike = slot.ends[0] == ends[0] && slot.ends[1] == ends[1] && slot.name.size() == name.size();
    if ((alike && (name.size() <= 16 || slot.name == name)) || slot.number == none) return place;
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
  slots_[place_of(name)] = {std::string(name), ends_of(name), number};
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
