// Reads the fields of a class: first as we write them, and from the first difference on, in any order and spelling.
#include "codec/decoder.hpp"

namespace waybill::codec {
namespace {

using json::lane_count;
using json::Lanes;

/// What stands before an object's first key, such as a line break and tabs, is likely to stand after each comma too.
class Indentation {
 public:
  Indentation() = default;
  Indentation(const char* from, const char* key, const char* end) noexcept {
    if (key - from >= lane_count || end - from < lane_count || *key != '"') return;
    text_ = from;
    length_ = static_cast<std::size_t>(key - from);
    lanes_ = json::first_lanes(length_ + 1);
  }

  /// The next key, if a comma and the same indentation lead from `at` to it. Otherwise null.
  WAYBILL_INLINE const char* next_key(const char* at, const char* end) const noexcept {
    const bool same = end - at > lane_count && *at == ',' && (~Lanes::equal(at + 1, text_) & lanes_) == 0;
    return same ? at + 1 + length_ : nullptr;
  }

 private:
  static constexpr char none[lane_count] = "\"";

  const char* text_ = none;
  std::size_t length_ = 0;
  Lanes::Mask lanes_ = json::first_lanes(1);
};

}  // namespace

/// Which fields of one object have had a key, and whether an exact one.
class SeenFields {
 public:
  /// The first `done` have had their exact keys.
  SeenFields(std::size_t count, std::size_t done) : done_(done) {
    if (count > sizeof small_) [[unlikely]] {
      large_ = std::make_unique<std::uint8_t[]>(count);
      marks_ = large_.get();
    }
  }
  [[nodiscard]] bool has(std::size_t field) const noexcept { return field < done_ || marks_[field] != 0; }
  [[nodiscard]] bool has_exact(std::size_t field) const noexcept {
    return field < done_ || (marks_[field] & exact) != 0;
  }
  [[nodiscard]] bool has_any() const noexcept { return done_ != 0 || added_; }
  void add(Meaning meaning) noexcept {
    marks_[meaning.field] |= meaning.role == Role::exact ? exact : loose;
    added_ = true;
  }

 private:
  static constexpr std::uint8_t loose = 1;
  static constexpr std::uint8_t exact = 2;

  std::uint8_t small_[48] = {};
  std::unique_ptr<std::uint8_t[]> large_;
  std::uint8_t* marks_ = small_;
  std::size_t done_;
  bool added_ = false;
};

const char* Decoder::read_member_slowly(const char* at, const Step& step, char* object) {
  at = skip_space(at);
  const FieldInfo& field = *step.field;
  if (const char* after = (peek(at) | 0x20) == 'n' && !strict() ? try_null(at) : nullptr) {
    if (!field.required && !takes_null(*field.type)) return after;
    set_strict(field.required);
    after = read_null(at, after, *field.type, field.reach.from(object));
    set_strict(false);
    return after;
  }
  return read(at, *step.type, step.action == Action::indirect ? field.reach.from(object) : object + step.offset);
}

WAYBILL_INLINE const char* Decoder::read_member(const char* at, const Step& step, char* object) {
  void* value = object + step.offset;
  const char* after = nullptr;
  switch (step.action) {
    case Action::boolean: after = quick_bool(at, end(), value); break;
    case Action::int32: after = quick_number<std::int32_t>(at, end(), value); break;
    case Action::uint32: after = quick_number<std::uint32_t>(at, end(), value); break;
    case Action::int64: after = quick_number<std::int64_t>(at, end(), value); break;
    case Action::uint64: after = quick_number<std::uint64_t>(at, end(), value); break;
    case Action::float32: after = quick_number<float>(at, end(), value); break;
    case Action::float64: after = quick_number<double>(at, end(), value); break;
    case Action::string: after = quick_string(at, bounds(), value); break;
    case Action::record:
      if (peek(at) == '{') return read_struct(at, *step.type, value);
      break;
    case Action::other:
      at = skip_space(at);
      if ((peek(at) | 0x20) != 'n' || form_of(*step.type) == Form::optional) return read(at, *step.type, value);
      break;
    case Action::more_text: return at;
    default: break;
  }
  return after != nullptr ? after : read_member_slowly(at, step, object);
}

const char* Decoder::read_struct(const char* at, const Type& type, void* object) {
  const Plan& plan = plan_of(type);
  const bool plain = (plan.starts_plainly && starts_as(at, end(), plan.steps.front())) ||
                     (plan.reads_plainly && peek(at) == '{' && !may_have_header(at));
  return plain ? read_plain_body(at, plan, object) : read_in_place(at, type, object);
}

const char* Decoder::read_steps(const char* open, const Plan& plan, char* object) {
  if (!enter(open)) return nullptr;
  const detail::Lineage lineage{{plan.type, object}, parents_};
  parents_ = &lineage;
  const char* at = open;
  const Step* step = plan.steps.data();
  for (; step->action != Action::finish && starts_as(at, end(), *step); ++step) {
    at = read_member(at + step->length, *step, object);
    if (at == nullptr) [[unlikely]]
      return parents_ = lineage.outer, nullptr;
  }
  if (step->action == Action::finish && peek(at) == '}') [[likely]] {
    ++at;
  } else {
    // Back to the start of a long key that matched only in part.
    for (; step != plan.steps.data() && step[-1].action == Action::more_text; --step) at -= step[-1].length;
    const std::size_t done = step->field != nullptr ? step->field - plan.info->fields.data() : plan.info->fields.size();
    at = read_in_any_order(open, at, plan, object, done);
  }
  parents_ = lineage.outer;
  leave();
  return at;
}

const char* Decoder::read_key_of(const char* at, const Plan& plan, const Spelling*& last, Meaning& meaning) {
  const Spelling* guess = last->next.load(std::memory_order_acquire);
  if (guess != nullptr && starts_as(at, end(), guess->text, guess->length, guess->lanes)) {
    last = guess;
    meaning = guess->meaning;
    return skip_colon(at + guess->length);
  }
  if (peek(at) != '"') return unexpected(at, "a key in double quotes");
  std::string_view key;
  const char* after = read_string(at, key);
  if (after == nullptr) return nullptr;
  // A raw tab is in no remembered key, since strict mode must refuse it.
  const std::string_view text(at, after);
  const Spelling* found = text.find('\t') == std::string_view::npos ? plan.spellings->find_or_add(text, key) : nullptr;
  meaning = found != nullptr ? found->meaning : meaning_of(*plan.info, key);
  if (found != nullptr) std::exchange(last, found)->next.store(found, std::memory_order_release);
  return skip_colon(after);
}

// Sets `unmatched` for a key that is neither a field's nor one of ours.
const char* Decoder::read_any_member(const char* key_at, const Plan& plan, char* object, const Spelling*& last,
                                     SeenFields& seen, bool& unmatched) {
  Meaning meaning;
  const char* at = read_key_of(key_at, plan, last, meaning);
  if (at == nullptr) return nullptr;
  if (meaning.role > Role::loose) {
    unmatched = unmatched || meaning.role < Role::class_name;
    return read_other_key(key_at, at, meaning.role, plan, object);
  }
  if (strict() && meaning.role == Role::loose) return inexact_key(key_at, plan.info->fields[meaning.field]);
  at = seen.has(meaning.field) ? read_repeated(key_at, at, meaning, plan, object, seen.has_exact(meaning.field))
                               : read_member_slowly(at, *plan.step_of_field[meaning.field], object);
  seen.add(meaning);
  return at;
}

// `at` is `open`, or else the end of the value of the last of the first `done` fields.
const char* Decoder::read_in_any_order(const char* open, const char* at, const Plan& plan, char* object,
                                       std::size_t done) {
  SeenFields seen(plan.info->fields.size(), done);
  const Spelling* last = &plan.spellings->start();
  const Role loosest = strict() ? Role::exact : Role::loose;
  bool unmatched = false;
  bool more = true;
  Indentation indentation;
  if (at != open) {
    at = next_item(at, '}', more);
  } else if (at = skip_space(at + 1); peek(at) == '}') {
    ++at;
    more = false;
  } else {
    indentation = {open + 1, at, end()};
  }
  while (more) {
    const Spelling* guess = last->next.load(std::memory_order_acquire);
    if (guess != nullptr && guess->meaning.role <= loosest && !seen.has(guess->meaning.field) &&
        starts_as(at, end(), guess->text, guess->length, guess->lanes)) [[likely]] {
      last = guess;
      seen.add(guess->meaning);
      at = skip_colon(at + guess->length);
      if (at != nullptr) at = read_member(at, *guess->step, object);
    } else {
      const Spelling* found = last;
      at = read_any_member(at, plan, object, found, seen, unmatched);
      last = found;
    }
    if (at == nullptr) return nullptr;
    const char* next = indentation.next_key(at, end());
    at = next != nullptr ? next : next_item(at, '}', more);
  }
  if (at == nullptr) return nullptr;
  for (const std::uint32_t field : plan.required) {
    if (!seen.has(field) && !updating_) return missing_key(open, plan, field);
  }
  return unmatched && !seen.has_any() && !plan.info->catch_all ? no_known_key(open, at, plan) : at;
}

}  // namespace waybill::codec
