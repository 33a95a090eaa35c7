// Reads the fields of a class: first as we write them, and from the first difference on, in any order and spelling.
#include "codec/json/decoder.hpp"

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
      if ((peek(at) | 0x20) != 'n' || model::can_be_empty(form_of(*step.type))) return read(at, *step.type, value);
      break;
    case Action::more_text: return at;
    default: break;
  }
  return after != nullptr ? after : read_member_slowly(at, step, object);
}

const char* Decoder::read_member_slowly(const char* at, const Step& step, char* object) {
  at = skip_space(at);
  const FieldInfo& field = *step.field;
  if ((peek(at) | 0x20) == 'n' || field.optional_key) return model::read_field(reading_, at, field, object);
  return read(at, *field.type, field.reach.from(object));
}

const char* Decoder::read_steps(const char* open, const Plan& plan, char* object, Named named) {
  if (!enter(open)) return nullptr;
  const detail::Lineage lineage{{plan.model->type, object}, reading_.parents};
  reading_.parents = &lineage;
  const char* at = open;
  const Step* step = plan.steps.data();
  for (; step->action != Action::finish && starts_as(at, end(), *step); ++step) {
    at = read_member(at + step->length, *step, object);
    if (at == nullptr) [[unlikely]]
      return reading_.parents = lineage.outer, nullptr;
  }
  if (step->action == Action::finish && peek(at) == '}') [[likely]] {
    ++at;
  } else {
    // Back to the start of a long key that matched only in part.
    for (; step != plan.steps.data() && step[-1].action == Action::more_text; --step) at -= step[-1].length;
    const std::vector<FieldInfo>& fields = plan.model->info->fields;
    at = read_in_any_order(open, at, plan, step->field != nullptr ? step->field - fields.data() : fields.size(), named);
  }
  reading_.parents = lineage.outer;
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
  meaning = found != nullptr ? found->meaning : model::meaning_of(*plan.model->info, key);
  if (found != nullptr) std::exchange(last, found)->next.store(found, std::memory_order_release);
  return skip_colon(after);
}

const char* Decoder::read_any_member(const char* key_at, const Plan& plan, const Spelling*& last,
                                     model::FieldReader& fields) {
  Meaning meaning;
  const char* at = read_key_of(key_at, plan, last, meaning);
  if (at == nullptr) return nullptr;
  if (meaning.role == Role::unknown && fields.may_skip_unknown()) return fields.note_unknown(), skip_value(at);
  const std::size_t depth = depth_left();
  const char* after = fields.read_member(key_at, at, meaning, meaning.distance <= fields.hopeful_distance());
  return after != nullptr || meaning.role != Role::field ? after : (retry(depth), fields.recover(key_at, at, meaning));
}

// `at` is `open`, or else the end of the value of the last of the first `done` fields.
const char* Decoder::read_in_any_order(const char* open, const char* at, const Plan& plan, std::size_t done,
                                       Named named) {
  model::FieldReader fields(reading_, open, *plan.model, named, done);
  char* const object = static_cast<char*>(reading_.parents->object.address);
  const Spelling* last = &plan.spellings->start();
  const std::size_t depth = depth_left();
  std::uint8_t farthest = fields.hopeful_distance();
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
    if (guess != nullptr && guess->meaning.distance <= farthest && !fields.has(guess->meaning.field) &&
        starts_as(at, end(), guess->text, guess->length, guess->lanes)) [[likely]] {
      last = guess;
      fields.add(guess->meaning);
      const char* key_at = at;
      const char* value = skip_colon(at + guess->length);
      if (value == nullptr) return nullptr;
      at = read_member(value, *guess->step, object);
      if (at == nullptr) [[unlikely]] {
        retry(depth);
        at = fields.recover(key_at, value, guess->meaning);
        farthest = Meaning::exact;
      }
    } else {
      const Spelling* found = last;
      at = read_any_member(at, plan, found, fields);
      last = found;
      farthest = fields.hopeful_distance();
    }
    if (at == nullptr) return nullptr;
    const char* next = indentation.next_key(at, end());
    at = next != nullptr ? next : next_item(at, '}', more);
  }
  return fields.finish(at);
}

const char* Decoder::read_struct(const char* at, const Type& type, void* object) {
  const Plan& plan = plan_of(type);
  const bool plain =
      (plan.starts_plainly && starts_as(at, end(), plan.steps.front())) || (plan.reads_plainly && !may_have_header(at));
  return plain ? read_plain_body(at, plan, object, Named::no) : read_headed_struct(at, plan, object);
}

}  // namespace waybill::codec
