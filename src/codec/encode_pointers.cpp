// Writes pointers, references, and kept text that holds references.
#include <algorithm>

#include "codec/encoder.hpp"
#include "codec/wrapping.hpp"
#include "json/documents.hpp"
#include "reflect/family.hpp"
#include "reflect/instances.hpp"

namespace waybill::codec {

using detail::Ownership;
using json::put;

char* write_wrapped_if_needed(Encoder& encoder, char* at, const Type& type, const void* value, bool behind_pointer) {
  const std::size_t start = encoder.offset_of(at);
  at = encoder.write(at, type, value);
  if (at == nullptr || encoder.for_unreal()) return at;
  const std::string_view text(encoder.position_of(start), at);
  const bool like_holder = behind_pointer && (text.starts_with(R"({"$ref")") || text.starts_with(R"({"$id")"));
  if (text != "null" && !text.starts_with(R"({"$value")") && !like_holder) return at;
  constexpr std::string_view opening = R"({"$value":)";
  at = encoder.room(at, opening.size());
  char* first = encoder.position_of(start);
  std::memmove(first + opening.size(), first, text.size());
  opening.copy(first, opening.size());
  return put(at + opening.size(), "}");
}

Targets& Encoder::targets() {
  if (!targets_) targets_ = std::make_unique<Targets>();
  return *targets_;
}

char* Encoder::put_id(char* at, std::uint32_t id) { return put(write_number(put(at, R"("$id":")"), id), R"(",)"); }

char* Encoder::write_reference(char* at, TargetKey key) {
  const std::uint32_t id = targets().refer_to(key);
  if (id == 0 && targets_->in_last_pass()) {
    if (form_of(*root_.type) == Form::pointer &&
        operations_of<detail::PointerOperations>(*root_.type).ownership >= detail::Ownership::weak) {
      return fail(ErrorCode::reference,
                  "this pointer owns nothing, so it is no document; write what it points to, as in to_json(*pointer)");
    }
    return fail(ErrorCode::reference,
                "this pointer owns nothing, and its target is not in the document; write an object that holds both, or "
                "leave the member out");
  }
  return put(write_number(put(at, R"({"$ref":")"), id), R"("})");
}

char* Encoder::write_reference(char* at, Reference target) {
  if (form_of(*target.type) == Form::record) {
    const ClassInfo& info = detail::class_info(*target.type);
    if (info.keys.exact("$id") != NameIndex::none || info.keys.exact("$ref") != NameIndex::none) {
      return fail(ErrorCode::reference,
                  concat("nothing can refer to a ", info.name, ", since it has $id or $ref as a key of its own"));
    }
  }
  return write_reference(at, TargetKey::of(target));
}

char* Encoder::write_pointer(char* at, const Type& type, const void* pointer) {
  const auto& operations = operations_of<detail::PointerOperations>(type);
  const Type& declared = *table_of(type).element;
  Reference pointee{&declared, const_cast<void*>(operations.get(pointer))};
  if (pointee.address == nullptr) return put(at, "null");
  const bool owns = operations.ownership == Ownership::unique || operations.ownership == Ownership::shared;
  if (!owns && !for_unreal()) return write_reference(at, pointee);

  if (form_of(declared) == Form::record && detail::class_operations_of(declared).dynamic != nullptr) {
    const Reference actual = detail::find_most_derived(pointee);
    if (actual.type == nullptr) return fail(detail::why_undescribed(pointee));
    pointee = actual;
  }
  const Standing standing{.declared = &declared, .top_level = pointer == root_.address && &type == root_.type};
  if (operations.ownership == Ownership::unique) return write_pointee(at, pointee, standing);
  if (for_unreal()) return write_in_full(at, pointee, standing);
  // With one owner there is nothing to look up, unless the document started from inside that owner's object.
  const bool is_root = pointee.address == root_.address && *pointee.type == *root_.type;
  if (is_root) return write_reference(at, pointee);
  return operations.owners(pointer) == 1 ? write_pointee(at, pointee, standing) : write_shared(at, pointee, standing);
}

char* Encoder::write_shared(char* at, Reference pointee, Standing standing) {
  Targets& known = targets();
  if (known.unsurveyed != nullptr) return known.discover(pointee), put(at, "null");
  if (!known.claim(pointee)) return write_reference(at, pointee);
  const TargetKey outer = std::exchange(known.holder, TargetKey::of(pointee));
  at = write_pointee(at, pointee, standing);
  known.holder = outer;
  return at;
}

bool Encoder::survey(Reference root) {
  std::vector<Reference> found;
  Targets& known = targets();
  known.unsurveyed = &found;
  root_ = root;
  bool succeeded = write_root(start()) != nullptr;
  if (const Result<Reference> actual = detail::most_derived(root)) root_ = *actual;
  for (std::size_t next = 0; succeeded && next < found.size(); ++next) {
    known.holder = TargetKey::of(found[next]);
    succeeded = write_pointee(start(), found[next], {found[next].type}) != nullptr;
  }
  known.holder = {};
  known.unsurveyed = nullptr;
  return succeeded;
}

char* Encoder::write_in_full(char* at, Reference pointee, Standing standing) {
  const TargetKey key = TargetKey::of(pointee);
  std::vector<TargetKey>& open = targets().open;
  if (key == TargetKey::of(root_) || std::ranges::find(open, key) != open.end()) {
    return fail(ErrorCode::reference, concat("this pointer leads back to the ", pointee.type->name(),
                                             " that holds it, and Unreal cannot read a cycle; leave the member out"));
  }
  open.push_back(key);
  at = write_pointee(at, pointee, standing);
  open.pop_back();
  return at;
}

char* Encoder::write_pointee(char* at, Reference pointee, Standing standing) {
  const Form form = form_of(*pointee.type);
  if (form == Form::record) return write_object(at, pointee, standing);
  const std::uint32_t id = id_of(pointee);
  if (id != 0) {
    if (!enter()) return nullptr;
    const bool is_list = pointee.type->kind() == Type::Kind::array;
    at = write_raw(put_id(put(at, "{"), id), is_list ? R"("$values":)" : R"("$value":)");
    at = write(at, *pointee.type, pointee.address);
    leave();
    return at != nullptr ? put(room(at), "}") : nullptr;
  }
  if (may_need_wrapping(*pointee.type)) return write_wrapped_if_needed(*this, at, *pointee.type, pointee.address, true);
  const std::size_t start = offset_of(at);
  at = write(at, *pointee.type, pointee.address);
  if (at == nullptr || form != Form::map) return at;
  // Escaped, as .NET does it, a first key cannot be taken for a reference or an id.
  const std::string_view text(position_of(start), at);
  const bool misleads = text.starts_with(R"({"$ref")") || text.starts_with(R"({"$id")");
  return misleads ? splice(at, start + 2, 1, "\\u0024") : at;
}

char* Encoder::write_unknown_keys(char* at, const Plan& plan, const UnknownKeys& unknown) {
  if (!unknown.members.is_object() && !unknown.members.is_null()) {
    fail(ErrorCode::type_mismatch, "the members of a catch-all must be an object");
    return failed_in(plan.info->catch_all->name);
  }
  const detail::KeptReferences* references = detail::UnknownAccess::references(unknown);
  if (!enter()) return nullptr;
  for (const auto [key, value] : unknown.members.members()) {
    if (plan.info->keys.exact(key) != NameIndex::none) {
      fail(ErrorCode::repeated_key, concat("the catch-all holds ", in_quotes(key), ", which is the key of a member"));
      return failed_in(key);
    }
    at = write_string(room(at), key);
    if (at == nullptr) return nullptr;
    *at++ = ':';
    at = references != nullptr ? write_kept(at, value, *references) : json::write_value(*this, at, value);
    if (at == nullptr) return failed_in(key);
    *at++ = ',';
  }
  leave();
  return at;
}

char* Encoder::write_kept(char* at, const Value& value, const detail::KeptReferences& references) {
  if (value.empty()) return json::write_value(*this, at, value);
  const auto bound = [&](const Value& id) -> const TargetKey* {
    const auto found = id.is_string() ? references.by_id.find(*id.get<std::string>()) : references.by_id.end();
    return found != references.by_id.end() && found->second.key.address != nullptr ? &found->second.key : nullptr;
  };
  if (const TargetKey* target = value.size() == 1 ? bound(value["$ref"]) : nullptr) return write_reference(at, *target);
  if (!enter()) return nullptr;
  *at++ = value.is_array() ? '[' : '{';
  for (std::size_t i = 0; i < value.elements().size(); ++i) {
    at = write_kept(room(at), value[i], references);
    if (at == nullptr) return failed_in(i);
    *at++ = ',';
  }
  for (const auto [key, member] : value.members()) {
    if (const TargetKey* target = key == "$id" ? bound(member) : nullptr) {
      if (const std::uint32_t id = targets().id_of(*target); id != 0) at = put_id(room(at), id);
      continue;
    }
    at = write_string(room(at), key);
    if (at != nullptr) at = write_kept(put(at, ":"), member, references);
    if (at == nullptr) return failed_in(key);
    *at++ = ',';
  }
  leave();
  return json::close(room(at), value.is_array() ? ']' : '}');
}

}  // namespace waybill::codec
