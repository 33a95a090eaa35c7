// Reads the fields of a class: first as we write them, and from the first difference on, in any order and spelling.
#include "codec/decoder.hpp"
#include "codec/quick_values.hpp"

namespace waybill::codec {
namespace {

using json::lane_count;
using json::Lanes;

/// Which fields of one object have had a key, and whether an exact one.
class SeenFields {
 public:
  /// The first `done` have had their exact keys.
  SeenFields(std::size_t count, std::size_t done) {
    if (count > sizeof small_) {
      large_.resize(count);
      marks_ = large_.data();
    }
    std::fill_n(marks_, done, exact);
  }
  [[nodiscard]] bool has(std::size_t field) const noexcept { return marks_[field] != 0; }
  [[nodiscard]] bool has_exact(std::size_t field) const noexcept { return (marks_[field] & exact) != 0; }
  void add(Meaning meaning) noexcept { marks_[meaning.field] |= meaning.role == Role::exact ? exact : loose; }

 private:
  static constexpr std::uint8_t loose = 1;
  static constexpr std::uint8_t exact = 2;

  std::uint8_t small_[64] = {};
  std::vector<std::uint8_t> large_;
  std::uint8_t* marks_ = small_;
};

/// Whether the text at `at` starts with the `length` bytes of `expected`, which is padded to whole lanes.
WAYBILL_INLINE bool starts_as(const char* at, const char* end, const char* expected, std::size_t length) noexcept {
  if (length <= lane_count && end - at >= lane_count) [[likely]] {
    return (~Lanes::equal(at, expected) & json::first_lanes(length)) == 0;
  }
  return static_cast<std::size_t>(end - at) >= length && std::memcmp(at, expected, length) == 0;
}

}  // namespace

WAYBILL_INLINE bool Decoder::starts_with(const char* at, const Step& step) const noexcept {
  if (end() - at < lane_count) [[unlikely]]
    return starts_as(at, end(), step.text, step.length);
  if ((~Lanes::equal(at, step.text) & step.lanes) != 0) return false;
  return step.length <= lane_count ||
         starts_as(at + lane_count, end(), step.text + lane_count, step.length - lane_count);
}

const char* Decoder::read_member_slowly(const char* at, const Step& step, char* object) {
  at = skip_space(at);
  const FieldInfo& field = *step.field;
  if (field.required && !strict() && try_null(at) != nullptr) {
    set_strict(true);
    const char* after = read_null(at, try_null(at), *field.type, field.reach.from(object));
    set_strict(false);
    return after;
  }
  return read(at, *step.type, step.action == Action::indirect ? field.reach.from(object) : object + step.offset);
}

WAYBILL_INLINE const char* Decoder::read_member(const char* at, const Step& step, char* object) {
  void* value = object + step.offset;
  const char* after = nullptr;
  switch (step.action) {
    case Action::boolean: after = quick_bool(*this, at, value); break;
    case Action::int32: after = quick_number<std::int32_t>(*this, at, value); break;
    case Action::uint32: after = quick_number<std::uint32_t>(*this, at, value); break;
    case Action::int64: after = quick_number<std::int64_t>(*this, at, value); break;
    case Action::uint64: after = quick_number<std::uint64_t>(*this, at, value); break;
    case Action::float32: after = quick_number<float>(*this, at, value); break;
    case Action::float64: after = quick_number<double>(*this, at, value); break;
    case Action::string: after = quick_string(*this, at, value); break;
    case Action::record:
      if (peek(at) == '{') return read_struct(at, *step.type, value);
      break;
    case Action::more_text: return at;
    default: break;
  }
  return after != nullptr ? after : read_member_slowly(at, step, object);
}

const char* Decoder::read_struct(const char* at, const Type& type, void* object) {
  const Plan& plan = plan_of(type);
  const bool plain = plan.starts_plainly && starts_with(at, plan.steps.front());
  return plain ? read_steps(at, plan, static_cast<char*>(object)) : read_in_place(at, type, object);
}

const char* Decoder::read_steps(const char* open, const Plan& plan, char* object) {
  if (!enter(open)) return nullptr;
  const detail::Lineage lineage{{plan.type, object}, parents_};
  parents_ = &lineage;
  const char* at = open;
  const Step* step = plan.steps.data();
  for (; step->action != Action::finish && starts_with(at, *step); ++step) {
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

WAYBILL_INLINE const char* Decoder::read_key_of(const char* at, const Plan& plan, const Spelling*& last,
                                                Meaning& meaning) {
  const Spelling* guess = last->next.load(std::memory_order_acquire);
  if (guess != nullptr && starts_as(at, end(), guess->text, guess->length)) [[likely]] {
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

// `at` is `open`, or else the end of the value of the last of the first `done` fields.
const char* Decoder::read_in_any_order(const char* open, const char* at, const Plan& plan, char* object,
                                       std::size_t done) {
  SeenFields seen(plan.info->fields.size(), done);
  const Spelling* last = &plan.spellings->start();
  bool matched = done != 0;
  bool unmatched = false;
  bool more = true;
  if (at != open) {
    at = next_item(at, '}', more);
  } else if (at = skip_space(at + 1); peek(at) == '}') {
    ++at;
    more = false;
  }
  while (more) {
    const char* key_at = at;
    Meaning meaning;
    at = read_key_of(key_at, plan, last, meaning);
    if (at == nullptr) return nullptr;
    if (meaning.role > Role::loose) [[unlikely]] {
      unmatched = unmatched || meaning.role < Role::class_name;
      at = read_other_key(key_at, at, meaning.role, plan, object);
    } else if (strict() && meaning.role == Role::loose) [[unlikely]] {
      return inexact_key(key_at, plan.info->fields[meaning.field]);
    } else {
      at = seen.has(meaning.field) ? read_repeated(key_at, at, meaning, plan, object, seen.has_exact(meaning.field))
                                   : read_member(at, *plan.step_of_field[meaning.field], object);
      seen.add(meaning);
      matched = true;
    }
    if (at == nullptr) return nullptr;
    at = next_item(at, '}', more);
  }
  if (at == nullptr) return nullptr;
  for (const std::uint32_t field : plan.required) {
    if (!seen.has(field) && !updating_) return missing_key(open, plan, field);
  }
  return unmatched && !matched && !plan.info->catch_all ? no_known_key(open, at, plan) : at;
}

}  // namespace waybill::codec
