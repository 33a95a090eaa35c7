// Keys that are repeated, unknown, missing or not spelled exactly.
#include "codec/decoder.hpp"
#include "codec/defaults.hpp"
#include "text/names.hpp"

namespace waybill::codec {
namespace {

std::vector<std::string_view> keys_of(const ClassInfo& info) {
  std::vector<std::string_view> keys;
  keys.reserve(info.fields.size());
  for (const FieldInfo& field : info.fields) keys.push_back(field.key);
  return keys;
}

/// The values of `Type` and `Body`, and the first key that an envelope cannot have. Each may be null.
struct EnvelopeKeys {
  const char* type = nullptr;
  const char* body = nullptr;
  const char* other = nullptr;
};

/// The object at `open` has been read to its end, but not left.
EnvelopeKeys envelope_keys_in(json::Reader& reader, const char* open) {
  EnvelopeKeys found;
  const std::size_t depth = reader.depth_left();
  reader.leave();
  reader.each_member(open, [&](std::string_view key, const char* key_at, const char* value) {
    const Role role = role_of(key);
    if (role == Role::type && found.type == nullptr && reader.peek(value) == '"') {
      found.type = value;
    } else if (role == Role::body && found.body == nullptr) {
      found.body = value;
    } else if (role != Role::id && found.other == nullptr) {
      found.other = key_at;
    }
    return reader.skip_value(value);
  });
  reader.retry(depth);
  return found;
}

}  // namespace

std::string_view Decoder::string_at(const char* at) {
  std::string_view text;
  read_string(at, text);
  return text;
}

const char* Decoder::repeat_among_references(const char* key_at) {
  return fail(key_at, ErrorCode::repeated_key,
              concat("the key ", shown(key_at), " is repeated, and its first value may be part of a reference"));
}

const char* Decoder::read_repeated(const char* key_at, const char* at, Meaning meaning, const Plan& plan, char* object,
                                   bool had_exact) {
  const FieldInfo& field = plan.info->fields[meaning.field];
  if (strict()) return fail(key_at, ErrorCode::repeated_key, concat("the key ", shown(key_at), " is repeated"));
  if (had_exact && meaning.role == Role::loose) {
    if (takes_warning()) {
      warn({key_at, ErrorCode::repeated_key,
            concat(shown(key_at), " is skipped, since ", in_quotes(field.key), " is given too")});
    }
    return skip_value(at);
  }
  const bool simple = form_of(*field.type) <= Form::time_point;
  if (!simple && recorded() != 0) return repeat_among_references(key_at);
  warn_of_repeat(key_at);
  // These would otherwise keep some of the first value.
  const bool merges = form_of(*field.type) == Form::record || try_null(at) != nullptr;
  if (merges && !updating_) restore_default({plan.type, object}, field, *options_);
  return read_member_slowly(at, *plan.step_of_field[meaning.field], object);
}

const char* Decoder::read_class_name_key(const char* key_at, const char* at, const Plan& plan, char* object) {
  const bool keeps = plan.info->catch_all && !plan.info->stands_in();
  if (peek(at) != '"') return keeps ? read_unknown_key(key_at, at, plan, object) : skip_value(at);
  std::string_view name;
  const char* after = read_string(at, name);
  const detail::Family& family = detail::family_of(*plan.type, registry());
  if (after == nullptr || (family.members.size() == 1 && !keeps)) return after;
  // The class has been chosen by now. Only where no pointer holds the object can this key still name another.
  const Result<const detail::Kin*> kin = family.find(name);
  if (!kin) return keeps ? read_unknown_key(key_at, at, plan, object) : after;
  if ((*kin)->info->identity == plan.info->identity) return after;
  return fail(at, ErrorCode::type_mismatch,
              concat("this is a ", (*kin)->info->name, ", and reading it as a plain ", plan.info->name,
                     " would lose its own fields; read it into a pointer to ", plan.info->name));
}

const char* Decoder::read_other_key(const char* key_at, const char* at, Role role, const Plan& plan, char* object) {
  switch (role) {
    case Role::ambiguous: {
      const std::string key(string_at(key_at));
      std::vector<std::uint32_t> fields = plan.info->keys.all_loose(key);
      if (fields.empty()) fields = plan.info->keys.all_loose(without_member_suffix(key));
      std::vector<std::string_view> rivals;
      for (const std::uint32_t field : fields) rivals.push_back(plan.info->fields[field].key);
      return fail(key_at, ErrorCode::ambiguous,
                  concat("the key ", in_quotes(key), " could mean ", listed(rivals, "or"), "; spell it exactly"));
    }
    case Role::version: return read_version_key(key_at, at, plan, object);
    case Role::id:
      if (plan.info->catch_all && peek(at) == '"' && !is_serial_number(*this, at) && graph() == nullptr) break;
      saw_id_ = true;
      return skip_value(at);
    case Role::reference:
      if (plan.info->catch_all) break;
      return fail(
          key_at, ErrorCode::reference,
          concat("this ", plan.info->name,
                 R"( cannot be a reference: that is a pointer, such as a shared_ptr, whose only key is "$ref")"));
    case Role::class_name:
      if (strict()) break;
      return read_class_name_key(key_at, at, plan, object);
    case Role::noise:
      if (!strict() && !plan.info->catch_all) return skip_value(at);
      break;
    default: break;
  }
  return read_unknown_key(key_at, at, plan, object);
}

const char* Decoder::read_unknown_key(const char* key_at, const char* at, const Plan& plan, char* object) {
  if (plan.info->catch_all) {
    auto& unknown = *static_cast<UnknownKeys*>(plan.info->catch_all->reach.from(object));
    const std::string key(string_at(key_at));
    if (!unknown.members.is_object()) unknown.members = Value::object();
    if (unknown.members.contains(key) && !updating_) {
      if (strict()) return fail(key_at, ErrorCode::repeated_key, concat("the key ", shown(key_at), " is repeated"));
      if (recorded() != 0) return repeat_among_references(key_at);
      warn_of_repeat(key_at);
    }
    Value& kept = unknown.members[key];
    const char* after = json::read_value(*this, at, kept, json::Numbers::verbatim);
    if (after == nullptr || transient_ || graph() == nullptr) return after;
    return graph_->keep(*this, at, unknown, kept) ? after : nullptr;
  }
  const bool refused = strict() || options_->refuse_unknown_keys || plan.info->own.closed;
  if (!refused && !takes_warning()) return skip_value(at);
  const std::string_view key = string_at(key_at);
  std::string reason =
      concat(plan.info->name, " has no field ", in_quotes(key), did_you_mean(key, keys_of(*plan.info)));
  if (refused) return fail(key_at, ErrorCode::unknown_key, std::move(reason));
  warn({key_at, ErrorCode::unknown_key, std::move(reason)});
  return skip_value(at);
}

const char* Decoder::inexact_key(const char* key_at, const FieldInfo& field) {
  return fail(key_at, ErrorCode::unknown_key,
              concat("strict mode takes exact keys, and ", shown(key_at), " is not one; did you mean ",
                     in_quotes(field.key), "?"));
}

const char* Decoder::missing_key(const char* open, const Plan& plan, std::uint32_t field) {
  return fail(open, ErrorCode::missing_key,
              concat(plan.info->name, " requires the key ", in_quotes(plan.info->fields[field].key)));
}

const char* Decoder::no_known_key(const char* open, const char* after, const Plan& plan) {
  const EnvelopeKeys found = envelope_keys_in(*this, open);
  if (found.type != nullptr && found.body != nullptr &&
      detail::family_of(*plan.type, registry()).find(string_at(found.type))) {
    if (peek(found.body) != '{') return mismatch(found.body, "an object as the Body of an envelope");
    if (found.other != nullptr) {
      return fail(found.other, ErrorCode::unknown_key,
                  concat("an envelope holds only Type, Body and $id, and not ", shown(found.other)));
    }
    return fail(open, ErrorCode::unknown_key, "this envelope is inside another; remove one of them");
  }
  if (!is_message_ || parents_->outer != nullptr) return after;
  const std::vector<std::string_view> keys = keys_of(*plan.info);
  return fail(open, ErrorCode::unknown_key,
              concat("no key of this object is one of ", plan.info->name, "'s (",
                     keys.empty() ? "it has none" : listed(keys), "), so it is probably of another class"));
}

}  // namespace waybill::codec
