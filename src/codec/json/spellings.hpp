// The keys that documents have used for one class, and which came after which.
//
// A writer with its own order and casing uses them again and again, so the reader guesses that the next key is the one
// that followed last time, and checks the guess with one comparison. Any thread may read and add without a lock.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "codec/step.hpp"
#include "model/keys.hpp"

namespace waybill::codec {

using model::Meaning;
using model::Role;

struct Spelling {
  static constexpr std::size_t longest_text = 96;

  /// The key as the document has it, with its quotes.
  char text[longest_text] = {};
  std::size_t length = 0;
  json::Lanes::Mask lanes = 0;
  Meaning meaning;
  /// Null unless it means a field.
  const Step* step = nullptr;
  mutable std::atomic<const Spelling*> next{nullptr};
};

class Spellings {
 public:
  Spellings(const detail::ClassInfo& info, std::span<const Step* const> step_of_field);
  Spellings(const Spellings&) = delete;
  Spellings& operator=(const Spellings&) = delete;
  ~Spellings();

  /// Stands before the first key of an object.
  [[nodiscard]] const Spelling& start() const noexcept { return start_; }
  /// `text` is `key` as the document has it. Null if it is too long, or if documents have used too many keys.
  const Spelling* find_or_add(std::string_view text, std::string_view key);

 private:
  const detail::ClassInfo* info_;
  std::span<const Step* const> step_of_field_;
  Spelling start_;
  std::vector<std::atomic<const Spelling*>> table_;
  std::atomic<std::size_t> unknown_{0};
};

}  // namespace waybill::codec
