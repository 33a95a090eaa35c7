#include "model/read/fields.hpp"

#include <algorithm>

#include "model/copy.hpp"
#include "model/read/forms.hpp"
#include "model/read/header.hpp"
#include "text/text.hpp"

namespace waybill::model {
namespace {

/// A member that is empty exactly when its key is absent.
Position read_optional_key(Reading& reading, Position at, const Type& type, void* optional) {
  const auto& operations = operations_of<detail::OptionalOperations>(type);
  const Type& held = element_of(type);
  if (reading.mode.updating) {
    if (const void* current = operations.get(type, optional))
      return update(reading, at, held, const_cast<void*>(current));
    if (reading.mode.untouched) return replace(reading, at, held, nullptr);
  }
  if (table_of(held).size > table_of(type).size && !reading.charge(at, table_of(held).size)) return nullptr;
  const Scoped fresh(reading.mode.updating, false);
  return read_added(reading, at, held, [&](void* ready) { return operations.emplace(type, optional, ready); });
}

/// One setter may depend on another, so they run after the members, and in the order of their declaration.
Position read_in_order(Reading& reading, Position open, const ClassInfo& info, FieldReader& fields) {
  struct Member {
    Position key_at;
    Position value;
    Meaning meaning;
  };
  Source& source = *reading.source;
  std::vector<Member> members;
  const auto list = [&](std::string_view key, Position key_at, Position value) {
    return members.push_back({key_at, value, meaning_of(info, key)}), source.look_past(value);
  };
  if (source.scan_members(open, list) == nullptr) return nullptr;
  std::ranges::stable_sort(members, {}, [&](const Member& one) {
    return one.meaning.role == Role::field && is_property(*info.fields[one.meaning.field].type) ? one.meaning.field + 1
                                                                                                : 0;
  });
  auto next = members.begin();
  return source.each_member(open, [&](std::string_view, Position, Position value) {
    const Member& member = *next++;
    return fields.read_member(member.key_at, member.value, member.meaning) != nullptr ? source.look_past(value)
                                                                                      : nullptr;
  });
}

}  // namespace

Position read_field(Reading& reading, Position at, const FieldInfo& field, void* object) {
  if (reading.shape_at(at) == null_shape) {
    const Type& type = field.optional_key ? element_of(*field.type) : *field.type;
    if (!takes_null(type) || (field.refuses_null && !field.optional_key)) {
      const bool refused = reading.strict || field.required || field.refuses_null;
      return refused ? reading.source->mismatch(at, type.name()) : reading.source->skip(at);
    }
  }
  void* value = field.reach.from(object);
  if (field.optional_key) return read_optional_key(reading, at, *field.type, value);
  return reading.mode.updating ? update(reading, at, *field.type, value) : reading.read(at, *field.type, value);
}

bool FieldReader::may_skip_unknown() const {
  const ReadOptions& options = *reading_->options;
  const ClassInfo& info = *model_->info;
  if (reading_->strict || options.refuse_unknown_keys || options.warnings != nullptr || !options.tag.empty() ||
      info.catch_all || info.own.closed)
    return false;
  return named_ == Named::yes || reading_->family_of(model_->type).members.size() == 1;
}

Position FieldReader::read_member(Position key_at, Position at, Meaning meaning, bool hopeful) {
  Reading& reading = *reading_;
  if (meaning.role != Role::field) {
    const std::string_view tag = reading.tag_within(reading.parents->outer);
    const bool is_own_tag =
        meaning.role == Role::tag && (!reading.strict || reading.text_at(key_at) == model_->info->tag);
    if (is_own_tag && std::exchange(has_tag_, true))
      return refuse_tag(reading, key_at, reading.family_of(model_->type),
                        concat("the tag ", reading.shown(key_at), " is repeated"));
    if (is_own_tag || (!tag.empty() && reading.text_at(key_at) == tag))
      return read_tag(reading, at, reading.parents->object, std::exchange(named_, Named::yes));
    has_unknown_ = has_unknown_ || meaning.role < Role::class_name;
    return read_other_key(reading, key_at, at, meaning.role, named_);
  }
  const FieldInfo& field = model_->info->fields[meaning.field];
  if (reading.strict && meaning.distance > Meaning::alias) {
    return reading.fail(key_at, ErrorCode::unknown_key,
                        concat("strict mode takes exact keys, and ", reading.shown(key_at),
                               " is not one; did you mean ", in_quotes(field.key), "?"));
  }
  const bool had_exact = has(meaning.field) && distance_of(meaning.field) == Meaning::exact;
  if (reading.strict && has(meaning.field)) return reading.refuse_repeat(key_at);
  const bool is_in_doubt =
      has(meaning.field) ? !had_exact : meaning.distance != Meaning::exact && !hopeful && !reading.strict;
  if (is_in_doubt && !closest_ && !survey(key_at)) return nullptr;
  if (closest_ ? meaning.distance > closest_[meaning.field] : had_exact && meaning.distance != Meaning::exact) {
    return read_unknown_key(reading, key_at, at, &field);
  }
  const Position after =
      has(meaning.field) ? read_repeated(key_at, at, field) : read_field(reading, at, field, object());
  add(meaning);
  return after;
}

Position FieldReader::recover(Position key_at, Position at, Meaning meaning) {
  // These faults would stop the survey too, in each object around this one.
  const ErrorCode code = reading_->source->fault_code();
  if (code == ErrorCode::syntax || code == ErrorCode::encoding || code == ErrorCode::limit) return nullptr;
  if (closest_ || meaning.distance == Meaning::exact || !survey(key_at) || meaning.distance == closest_[meaning.field])
    return nullptr;
  const FieldInfo& field = model_->info->fields[meaning.field];
  reset({model_->type, object()}, field, fresh_);
  marks_[meaning.field] = 0;
  return read_unknown_key(*reading_, key_at, at, &field);
}

bool FieldReader::survey(Position key_at) {
  struct Candidate {
    Position key_at;
    Position value;
    Meaning meaning;
  };
  Reading& reading = *reading_;
  const ClassInfo& info = *model_->info;
  // For each field, its closest key, and another that is just as close. Then the keys that have been read.
  std::vector<Candidate> closest(info.fields.size());
  std::vector<Position> rivals(info.fields.size());
  std::vector<Candidate> passed;
  bool is_passed = true;
  const auto look = [&](std::string_view text, Position key, Position value) {
    is_passed = is_passed && key != key_at;
    const Meaning meaning = meaning_of(info, text);
    if (meaning.role != Role::field) return reading.source->look_past(value);
    if (is_passed && meaning.distance != Meaning::exact) passed.push_back({key, value, meaning});
    Candidate& best = closest[meaning.field];
    if (meaning.distance < best.meaning.distance) {
      best = {key, value, meaning};
      rivals[meaning.field] = nullptr;
    } else if (meaning.distance == best.meaning.distance) {
      if (const std::string spelling(text); spelling != reading.text_at(best.key_at)) rivals[meaning.field] = key;
    }
    return reading.source->look_past(value);
  };
  if (reading.source->scan_members(open_, look) == nullptr) return false;
  closest_ = std::make_unique<std::uint8_t[]>(info.fields.size());
  for (std::size_t field = 0; field < info.fields.size(); ++field) {
    closest_[field] = closest[field].meaning.distance;
    if (rivals[field] == nullptr) continue;
    return reading.fail(rivals[field], ErrorCode::ambiguous,
                        concat("the keys ", reading.shown(closest[field].key_at), " and ", reading.shown(rivals[field]),
                               " could each mean ", in_quotes(info.fields[field].key),
                               "; remove one, or spell it exactly")) != nullptr;
  }
  return std::ranges::all_of(passed, [&](const Candidate& one) {
    const std::uint32_t field = one.meaning.field;
    if (one.meaning.distance == closest_[field] || !has(field) || one.meaning.distance != distance_of(field))
      return true;
    reset({model_->type, object()}, info.fields[field], fresh_);
    marks_[field] = 0;
    return read_unknown_key(reading, one.key_at, one.value, &info.fields[field]) != nullptr;
  });
}

Position FieldReader::read_repeated(Position key_at, Position at, const FieldInfo& field) {
  Reading& reading = *reading_;
  if (!is_scalar(*field.type) && reading.recorded() != 0) return reading.refuse_repeat(key_at);
  reading.warn_of_repeat(key_at);
  // These would otherwise keep some of the first value.
  const Form form = form_of(*field.type);
  const bool keeps_some = form == Form::record || form == Form::fixed_array || form == Form::tuple ||
                          is_accessor(*field.type) || reading.shape_at(at) == null_shape;
  if (keeps_some && !reading.mode.updating) reset({model_->type, object()}, field, fresh_);
  return read_field(reading, at, field, object());
}

Position FieldReader::check_keys(Position after) {
  Reading& reading = *reading_;
  const ClassInfo& info = *model_->info;
  // A schema requires its tags wherever they stand.
  const bool needs_tag =
      (reading.is_message && reading.parents->outer == nullptr) || (info.own.home != nullptr && !reading.mode.updating);
  if (needs_tag && !info.tag.empty() && !has_tag_ && named_ == Named::no) {
    return refuse_missing_tag(reading, open_, reading.family_of(model_->type), info.tag);
  }
  for (const std::uint32_t field : model_->required) {
    if (has(field) || reading.mode.updating) continue;
    return reading.fail(open_, ErrorCode::missing_key,
                        concat(info.name, " requires the key ", in_quotes(info.fields[field].key)));
  }
  const bool knows_none = has_unknown_ && !has_any_ && done_ == 0 && !has_tag_ && !info.catch_all;
  return knows_none ? no_known_key(reading, open_, after, named_) : after;
}

Position read_fields(Reading& reading, Position open, const ClassModel& model, void* object, Named named) {
  const detail::Lineage lineage{{model.type, object}, reading.parents};
  const Scoped inside(reading.parents, &lineage);
  FieldReader fields(reading, open, model, named);
  if (model.has_properties) return fields.finish(read_in_order(reading, open, *model.info, fields));
  return fields.finish(reading.source->each_member(open, [&](std::string_view key, Position key_at, Position value) {
    return fields.read_member(key_at, value, meaning_of(*model.info, key));
  }));
}

}  // namespace waybill::model
