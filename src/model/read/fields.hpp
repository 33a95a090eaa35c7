// Reads the keys of one object, in any order and spelling.
#pragma once

#include <memory>

#include "model/keys.hpp"
#include "model/read/reading.hpp"

namespace waybill::model {

/// Of several keys for one field, the closest wins wherever it stands, and the others are unknown keys.
///
/// To know which wins takes a survey of all the object's keys. The general path makes one at the first key that is not
/// exact. A fast path may be hopeful instead: it takes such keys as they come, and the survey is made only when two
/// meet or a value is refused.
class FieldReader {
 public:
  /// The object is `reading.parents`, and its first `done` fields have had their exact keys, after its tag.
  FieldReader(Reading& reading, Position open, const ClassModel& model, Named named, std::size_t done = 0)
      : reading_(&reading), model_(&model), open_(open), done_(done), named_(named), has_tag_(done != 0) {
    if (model.info->fields.size() > sizeof small_) [[unlikely]] {
      large_ = std::make_unique<std::uint8_t[]>(model.info->fields.size());
      marks_ = large_.get();
    }
  }

  /// The greatest distance of a key that a fast path may take by itself, for a field that has had none.
  [[nodiscard]] std::uint8_t hopeful_distance() const {
    if (reading_->strict || closest_ || model_->info->catch_all || table_of(*model_->type).construct == nullptr)
      return Meaning::exact;
    // A reference cannot be taken back.
    return reading_->graph() == nullptr ? Meaning::no_field - 1 : Meaning::exact;
  }
  [[nodiscard]] bool has(std::size_t field) const noexcept { return field < done_ || marks_[field] != 0; }
  void add(Meaning meaning) noexcept {
    marks_[meaning.field] = static_cast<std::uint8_t>(meaning.distance + 1);
    has_any_ = true;
  }
  /// Whether a fast path may simply skip a value whose key has `Role::unknown`. It must then say so.
  [[nodiscard]] bool may_skip_unknown() const;
  void note_unknown() noexcept { has_unknown_ = true; }

  /// Reads the value of any key. With `hopeful`, a key that is not exact is taken as a fast path would take it.
  Position read_member(Position key_at, Position at, Meaning meaning, bool hopeful = false);
  /// For a value that was taken hopefully, and refused. If its key is not the closest, this skips it after all.
  WAYBILL_COLD Position recover(Position key_at, Position at, Meaning meaning);
  /// Gives `after`, the object's end, unless it lacks a key or is of another class.
  WAYBILL_INLINE Position finish(Position after) {
    const bool ordinary = model_->required.empty() && (has_any_ || done_ != 0) && !reading_->is_message;
    return ordinary || after == nullptr ? after : check_keys(after);
  }

 private:
  [[nodiscard]] void* object() const noexcept { return reading_->parents->object.address; }
  [[nodiscard]] std::uint8_t distance_of(std::size_t field) const noexcept {
    return field < done_ ? Meaning::exact : static_cast<std::uint8_t>(marks_[field] - 1);
  }
  /// Finds the closest key of each field, and takes back those before `key_at` that are not.
  bool survey(Position key_at);
  Position read_repeated(Position key_at, Position at, const FieldInfo& field);
  Position check_keys(Position after);

  Reading* reading_;
  const ClassModel* model_;
  Position open_;
  std::size_t done_;
  Named named_;
  bool has_tag_;
  bool has_any_ = false;
  bool has_unknown_ = false;
  /// For each field, 0, or 1 more than the distance of the key that it has had.
  std::uint8_t small_[48] = {};
  std::unique_ptr<std::uint8_t[]> large_;
  std::uint8_t* marks_ = small_;
  /// After the survey, the distance of each field's closest key.
  std::unique_ptr<std::uint8_t[]> closest_;
  /// An object with the defaults, once a key has been taken back.
  std::unique_ptr<Temporary> fresh_;
};

/// Reads the object at `open` into the fields of a class.
Position read_fields(Reading& reading, Position open, const ClassModel& model, void* object, Named named);
/// Reads the value of one field. `null` keeps the default of a member that cannot be empty.
Position read_field(Reading& reading, Position at, const FieldInfo& field, void* object);

/// Checks that the value names the object's own class. A stand-in takes that name.
Position read_tag(Reading& reading, Position at, Reference object, Named named);

// What follows is for the object that is being read, `reading.parents`.

/// Reads a key that names no field.
Position read_other_key(Reading& reading, Position key_at, Position at, Role role, Named named);
/// Keeps the key in the catch-all, or warns of it, or refuses it. `winner` is the field that has a closer key, if any.
Position read_unknown_key(Reading& reading, Position key_at, Position at, const FieldInfo* winner = nullptr);
/// Gives `after`, unless an object in which no key is known must be of another class, or is a broken envelope.
Position no_known_key(Reading& reading, Position open, Position after, Named named);

}  // namespace waybill::model
