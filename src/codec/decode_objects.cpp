// Reads what stands around the fields of an object: its envelope, its id, its hooks.
#include "codec/decode_unreal.hpp"
#include "codec/decoder.hpp"

namespace waybill::codec {
namespace {

using detail::Family;
using detail::Kin;

/// The keys of an object, as far as they could be those of an envelope.
struct Scanned {
  const char* type = nullptr;
  const char* body = nullptr;
  const char* class_name = nullptr;
  bool exact_case = true;
  bool others = false;
  /// How many of the two are spelled exactly as fields are.
  int exact_fields = 0;

  /// False unless this is the first Type that is a string, or the first Body that is an object.
  bool take(Role role, bool exact, char first, const char* value) noexcept {
    const bool fits = (role == Role::type && first == '"') || (role == Role::body && first == '{');
    const char*& slot = role == Role::type ? type : body;
    if (!fits || slot != nullptr) return false;
    slot = value;
    exact_case = exact_case && exact;
    return true;
  }
  [[nodiscard]] bool are_none() const noexcept { return !others && type == nullptr && body == nullptr; }
  [[nodiscard]] bool are_an_envelopes() const noexcept {
    return !others && type != nullptr && body != nullptr && (exact_case || exact_fields != 2);
  }
  /// For a class in which `own_keys` of Type and Body name a field.
  [[nodiscard]] bool could_be_fields(int own_keys) const noexcept {
    return own_keys == 2 || (own_keys == 1 && !exact_case);
  }
};

}  // namespace

std::optional<std::string_view> Decoder::class_name_in(std::string_view text) {
  graph_known_ = true;
  const char* at = start(text);
  Header header;
  if (at == nullptr || peek(at) != '{' || read_header(at, nullptr, header) == nullptr || header.name == nullptr)
    return {};
  return string_at(header.name);
}

bool Decoder::is_envelope(std::string_view text, const Type& declared) {
  graph_known_ = true;
  const char* at = start(text);
  Header header{.body = at};
  return at != nullptr && peek(at) == '{' && scan_header(at, &declared, header, false) != nullptr &&
         header.name != nullptr;
}

WAYBILL_INLINE const char* Decoder::usual_header(const char* at, std::string_view& name) const noexcept {
  const auto after = [this](const char* from, const auto& literal) WAYBILL_INLINE_LAMBDA {
    return has(from, literal) ? skip_space(from + sizeof literal - 1) : nullptr;
  };
  at = has(at, R"({"Type":")") ? at + 8 : after(skip_space(at + 1), R"("Type":)");
  if (at == nullptr || peek(at) != '"') return nullptr;
  const char* quote = json::find_special(begin(), at + 1, end());
  name = {at + 1, quote};
  if (has(quote, R"(","Body":{)")) [[likely]]
    return quote + 9;
  at = after(quote, R"(",)");
  if (at != nullptr) at = after(at, R"("Body":)");
  return at != nullptr && peek(at) == '{' ? at : nullptr;
}

const char* Decoder::read_header(const char* at, const Type* declared, Header& header) {
  std::string_view name;
  const char* body = usual_header(at, name);
  if (body != nullptr && (declared == nullptr || plan_of(*declared).envelope_keys == 0) && graph() == nullptr) {
    header = {.body = body, .name = name.data() - 1, .plain_name_size = name.size(), .enveloped = true, .trusted = at};
    return at;
  }
  header.body = at;
  return may_have_header(at) ? scan_header(at, declared, header) : at;
}

// Looks at keys until one shows that the object is no envelope. An envelope with its Type first is taken on trust.
const char* Decoder::scan_header(const char* at, const Type* declared, Header& header, bool may_trust) {
  const Plan* plan = declared != nullptr ? &plan_of(*declared) : nullptr;
  const int own_keys = plan != nullptr ? plan->envelope_keys : 0;
  const auto is_field = [&](std::string_view key) {
    return plan != nullptr && plan->info->keys.exact(key) != NameIndex::none;
  };
  const bool trusting = may_trust && own_keys == 0 && graph() == nullptr;
  Scanned keys;
  bool stopped = false;
  const std::size_t depth = depth_left();
  const char* after = each_member(at, [&](std::string_view key, const char*, const char* value) -> const char* {
    const Role role = role_of(key);
    const bool exact = key == "Type" || key == "Body";
    if ((exact || !strict()) && keys.take(role, exact, peek(value), value)) {
      stopped = trusting && role == Role::body && keys.type != nullptr;
      keys.exact_fields += static_cast<int>(own_keys == 2 && is_field(key));
    } else if (role == Role::id && header.id == nullptr && !is_field(key)) {
      header.id = value;
    } else if (role == Role::reference && !is_field(key)) {
      header.reference = value;
    } else {
      if (role == Role::class_name && !strict() && peek(value) == '"' && !is_field(key)) keys.class_name = value;
      stopped = keys.others = true;
    }
    return stopped ? nullptr : look_past(value);
  });
  if (after == nullptr && !stopped) return nullptr;
  retry(depth);
  header.name = keys.class_name;
  if (!keys.are_none()) header.reference = nullptr;
  if (header.reference != nullptr) header.end = after;
  if (!keys.are_an_envelopes()) return at;

  if (keys.could_be_fields(own_keys) && !detail::family_of(declared, registry()).find(string_at(keys.type), strict())) {
    return at;
  }
  header = {.body = keys.body, .name = keys.type, .id = header.id, .end = after, .enveloped = true};
  if (after == nullptr) header.trusted = at;
  return at;
}

bool Decoder::is_no_envelope(const Type* declared, Header& header) {
  Header checked{.body = header.trusted};
  if (header.trusted == nullptr || scan_header(header.trusted, declared, checked, false) == nullptr ||
      checked.enveloped) {
    return false;
  }
  header = checked;
  return true;
}

const Kin* Decoder::class_named(const Header& header, const Family& family) {
  std::string_view name(header.name + 1, header.plain_name_size);
  if (name.empty() && read_string(header.name, name) == nullptr) return nullptr;
  if (const std::uint32_t exact = family.names.exact(name); exact < family.members.size())
    return &family.members[exact];
  const Result<const Kin*> found = family.find(name, strict());
  if (found) return *found;
  // A class that is known, but is no descendant, is wrong and not merely absent.
  const bool absent =
      found.error().code() == ErrorCode::unknown_class && !detail::family_of(nullptr, registry()).find(name, strict());
  if (family.stand_in != nullptr && absent) return family.stand_in;
  hide_key_of(header.name);
  fail(header.name, found.error());
  return nullptr;
}

const char* Decoder::read_in_place(const char* at, const Type& type, void* object) {
  if (peek(at) != '{') return read_struct_text(*this, at, type, object);
  Header header;
  if (read_header(at, &type, header) == nullptr) return nullptr;
  const ClassInfo& info = detail::class_info(type);
  if (header.name != nullptr && std::string_view(header.name + 1, header.plain_name_size) != info.name &&
      string_at(header.name) != info.name) {
    const Kin* kin = class_named(header, detail::family_of(type, registry()));
    if (kin == nullptr) return is_no_envelope(&type, header) ? read_object(header, {&type, object}) : nullptr;
    if (kin->info->identity != info.identity) {
      hide_key_of(header.name);
      return fail(header.name, ErrorCode::type_mismatch,
                  concat("this is a ", string_at(header.name), ", and reading it as a plain ", info.name,
                         " would lose its own fields; read it into a pointer to ", info.name));
    }
  }
  return read_object(header, {&type, object});
}

WAYBILL_INLINE const char* Decoder::leave_envelope(const char* body, const char* at, std::size_t notes_before,
                                                   const char* known_end) {
  if (at == nullptr || notes_before != notes_taken()) hide_key_of(body);
  leave();
  if (at == nullptr) return nullptr;
  if (known_end != nullptr) return known_end;
  at = skip_space(at);
  return peek(at) == '}' ? at + 1 : close_envelope(at);
}

const char* Decoder::read_object(const Header& header, Reference object, const std::shared_ptr<void>& owner) {
  const Plan& plan = plan_of(*object.type);
  const std::size_t outer_owner = graph_ ? graph_->owner : 0;
  if (header.id != nullptr && note_id(header.id, object, owner) == nullptr) return nullptr;
  if (!plan.reads_plainly && plan.info->stands_in() && header.name != nullptr) {
    static_cast<UnknownClass*>(plan.info->catch_all->reach.from(object.address))->name = string_at(header.name);
  }
  const std::size_t notes = notes_taken();
  if (header.enveloped && !enter(header.body)) return nullptr;
  const char* at = plan.reads_plainly ? read_plain_body(header.body, plan, object.address)
                                      : read_body(header.body, plan, object.address);
  if (graph_) graph_->owner = outer_owner;
  return header.enveloped ? leave_envelope(header.body, at, notes, header.end) : at;
}

// Most polymorphic objects need none of what `read_pointer` and `read_object` allow for.
const char* Decoder::read_usual_pointer(const char* at, const Type& type, void* pointer) {
  const auto& operations = operations_of<detail::PointerOperations>(type);
  const Type& declared = *table_of(type).element;
  const Plan* base = known_plan(declared);
  std::string_view name;
  const bool usual = operations.ownership == detail::Ownership::unique && base != nullptr && base->envelope_keys == 0 &&
                     detail::class_operations_of(declared).dynamic != nullptr && graph() == nullptr;
  const char* body = usual ? usual_header(at, name) : nullptr;
  if (body == nullptr) return read_pointer(at, type, pointer);

  const Family& family = detail::family_of(declared, registry());
  const std::uint32_t found = family.names.exact(name);
  const Plan* plan = found < family.members.size() ? known_plan(*family.members[found].type) : nullptr;
  if (plan == nullptr || !plan->reads_plainly || detail::class_operations_of(*plan->type).create == nullptr) {
    return read_pointer(at, type, pointer);
  }
  void* object = create(*plan->type);
  operations.set(pointer, family.members[found].to_base.from(object), no_owner);
  const Setting stays(moving_, false);
  const Setting fresh(updating_, false);
  const std::size_t notes = notes_taken();
  return enter(body) ? leave_envelope(body, read_plain_body(body, *plan, object), notes, nullptr) : nullptr;
}

const char* Decoder::close_envelope(const char* at) {
  bool more = true;
  for (at = next_item(at, '}', more); more; at = next_item(at, '}', more)) {
    std::string_view key;
    const char* value = read_key(at, key);
    if (value == nullptr) return nullptr;
    if (key != "$id") {
      return fail(at, ErrorCode::unknown_key, concat("an envelope holds only Type, Body and $id, and not ", shown(at)));
    }
    at = skip_value(value);
    if (at == nullptr) return nullptr;
  }
  return at;
}

const char* Decoder::read_body(const char* at, const Plan& plan, void* object) {
  if (plan.problem) return fail(at, *plan.problem);
  const char* after =
      plan.versions.empty() ? read_steps(at, plan, static_cast<char*>(object)) : read_versioned(at, plan, object);
  return end_object(at, after, plan, object);
}

const char* Decoder::end_object(const char* at, const char* after, const Plan& plan, void* object) {
  if (after == nullptr || !plan.has_hooks) return after;
  if (graph() == nullptr || transient_) return run_hooks(at, plan, object) ? after : nullptr;
  graph_->defer(*this, at, [this, &plan, object](const char* place) { return run_hooks(place, plan, object); });
  return after;
}

bool Decoder::run_hooks(const char* at, const Plan& plan, void* object) {
  for (const detail::Part& part : plan.info->parts) {
    for (const detail::AfterLoad& after_load : part.info->own.after_load) {
      const Result<void> verdict = after_load.call(after_load.hook, part.reach.from(object));
      if (!verdict) return fail(at, verdict.error()) != nullptr;
    }
  }
  return true;
}

}  // namespace waybill::codec
