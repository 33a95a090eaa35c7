// Reads pointers and Objects: creates what they own, and notes what they refer to.
#include "codec/decode_unreal.hpp"
#include "codec/decoder.hpp"

namespace waybill::codec {
namespace {

using detail::ObjectAccess;
using detail::Ownership;
using detail::PointerOperations;

}  // namespace

constinit const std::shared_ptr<void> no_owner;

const char* Decoder::first_key_is(const char* open, std::string_view quoted_key) {
  if (peek(open) != '{') return nullptr;
  const char* at = skip_space(open + 1);
  if (!std::string_view(at, end()).starts_with(quoted_key)) return nullptr;
  at = skip_space(at + quoted_key.size());
  return peek(at) == ':' ? skip_space(at + 1) : nullptr;
}

const char* Decoder::unwrap(const char* at, const char*& after) {
  const char* value = first_key_is(at, R"("$value")");
  const std::size_t depth = depth_left();
  const char* close = value != nullptr ? look_past(value) : nullptr;
  retry(depth);
  if (close == nullptr || peek(close = skip_space(close)) != '}') return nullptr;
  after = close + 1;
  hide_key_of(value);
  return value;
}

const char* Decoder::note_id(const char* id_at, Reference object, const std::shared_ptr<void>& owner) {
  saw_id_ = true;
  if (graph() == nullptr) return id_at;
  const bool moves = transient_ || (!owner && (moving_ || converting_));
  return graph_->add_target(*this, id_at, {.object = object, .owner = owner, .moves = moves}) ? id_at : nullptr;
}

const char* Decoder::read_pointer(const char* at, const Type& type, void* pointer) {
  const bool is_class = form_of(*table_of(type).element) == Form::record;
  return is_class ? read_class_pointer(at, type, pointer) : read_plain_pointer(at, type, pointer);
}

const char* Decoder::read_reference(const Header& header, const Type& type, void* pointer) {
  const Ownership ownership = operations_of<PointerOperations>(type).ownership;
  if (header.reference == nullptr) {
    return fail(header.body, ErrorCode::reference, R"(this pointer owns nothing, so it must be null or {"$ref":...})");
  }
  if (ownership == Ownership::unique) {
    return fail(header.body, ErrorCode::reference, "a unique_ptr cannot refer to another's object; use a shared_ptr");
  }
  if (transient_ || graph() == nullptr) {
    return fail(header.body, ErrorCode::reference,
                "a reference cannot be followed from here, since this pointer will move");
  }
  operations_of<PointerOperations>(type).set(pointer, nullptr, no_owner);
  graph_->add_reference(*this, header.body, header.reference, {&type, pointer});
  return header.end;
}

// `at` is the Type of an object that is no envelope. Skipping one that names a subclass would slice the object.
bool Decoder::may_skip_type(const char* at, const Type& declared) {
  const ClassInfo& info = detail::class_info(declared);
  if (info.catch_all || info.keys.loose("Type") != NameIndex::none) return true;
  const detail::Family& family = detail::family_of(declared, registry());
  const std::string_view name = string_at(at);
  const std::uint32_t exact = family.names.exact(name);
  const std::uint32_t found = exact != NameIndex::none ? exact : family.names.loose(name);
  if (found == NameIndex::none || found == 0) return true;
  fail(at, ErrorCode::type_mismatch,
       concat("this object is no envelope, so it would be read as a plain ", info.name, R"(; write it as {"Type":)",
              in_quotes(name), R"(,"Body":{...}}, with every field in the Body)"));
  return false;
}

const Type* Decoder::class_to_create(const Header& header, const Type* declared, const detail::Kin*& kin) {
  const Type* actual = declared;
  const char* name = header.name;
  if (name == nullptr && !strict() &&
      (declared == nullptr ||
       (plan_of(*declared).polymorphic && detail::family_of(*declared, registry()).members.size() > 1))) {
    const char* type = nullptr;
    if (!find_class_name(*this, header.body, name, type)) return nullptr;
    if (name == nullptr && type != nullptr && declared != nullptr && !may_skip_type(type, *declared)) return nullptr;
  }
  if (name != nullptr) {
    const detail::Family& family = detail::family_of(declared, registry());
    kin = name == header.name ? class_named(header, family) : class_named({.name = name}, family);
    if (kin == nullptr) return nullptr;
    actual = kin->type;
  }
  if (actual == nullptr) {
    fail(header.body, ErrorCode::unknown_class,
         R"(an Object needs an envelope to name its class: {"Type":...,"Body":{...}})");
    return nullptr;
  }
  if (detail::class_operations_of(*actual).create != nullptr) return actual;
  if (header.name != nullptr) hide_key_of(header.name);
  fail(header.name != nullptr ? header.name : header.body, detail::cannot_construct(*actual));
  return nullptr;
}

const char* Decoder::read_class_pointer(const char* at, const Type& type, void* pointer) {
  const Type& declared = *table_of(type).element;
  const auto& operations = operations_of<PointerOperations>(type);
  if (peek(at) != '{') return mismatch(at, concat("an object (", declared.name(), ") or null"));
  Header header;
  if (read_header(at, &declared, header) == nullptr) return nullptr;
  if (header.reference != nullptr || operations.ownership >= Ownership::weak)
    return read_reference(header, type, pointer);

  const detail::Kin* kin = nullptr;
  const Type* actual = class_to_create(header, &declared, kin);
  if (actual == nullptr) {
    // Read as the declared class, an object of a hierarchy would lose its body.
    const bool bare = kin == nullptr && !plan_of(declared).polymorphic && is_no_envelope(&declared, header);
    if (bare) actual = class_to_create(header, &declared, kin);
    if (actual == nullptr) return nullptr;
  }
  if (kin != nullptr && detail::class_operations_of(declared).dynamic == nullptr) {
    if (const Result<void> fits = detail::can_point_to(declared, *actual); !fits) return fail(at, fits.error());
  }
  void* address = create(*actual);
  void* base = kin != nullptr ? kin->to_base.from(address) : address;
  const Setting stays(moving_, false);
  const Setting fresh(updating_, false);
  if (operations.ownership == Ownership::unique) {
    operations.set(pointer, base, no_owner);
    return read_object(header, {actual, address}, no_owner);
  }
  const std::shared_ptr<void> owner = detail::share_instance({actual, address});
  operations.set(pointer, base, owner);
  return read_object(header, {actual, address}, owner);
}

// A pointer to what is not a class is its value, or {"$id":...,"$value":...}, or a reference.
const char* Decoder::read_plain_pointer(const char* at, const Type& type, void* pointer) {
  const bool owns = operations_of<PointerOperations>(type).ownership < Ownership::weak;
  Header header{.body = at};
  if (first_key_is(at, R"("$ref")") != nullptr && scan_header(at, nullptr, header) == nullptr) return nullptr;
  if (header.reference != nullptr || !owns) return read_reference(header, type, pointer);
  const char* id_at = first_key_is(at, R"("$id")");
  if (id_at == nullptr) {
    return read_held(at, *table_of(type).element,
                     [&](const char* value) { return read_pointee(value, type, pointer, nullptr); });
  }

  const char* after_id = skip_value(id_at);
  if (after_id == nullptr) return nullptr;
  const char* second = skip_space(after_id);
  if (peek(second) == ',') second = skip_space(second + 1);
  if (!has(second, R"("$value")") && !has(second, R"("$values")")) return read_pointee(at, type, pointer, id_at);
  return each_member(at, [&](std::string_view, const char* key_at, const char* value) {
    if (value == id_at) return after_id;
    if (key_at != second) return fail(key_at, ErrorCode::unknown_key, concat("nothing may follow ", shown(second)));
    hide_key_of(value);
    return read_pointee(value, type, pointer, id_at);
  });
}

const char* Decoder::read_pointee(const char* at, const Type& type, void* pointer, const char* id_at) {
  const Type& pointee = *table_of(type).element;
  const auto& operations = operations_of<PointerOperations>(type);
  const Setting stays(moving_, false);
  const Setting fresh(updating_, false);
  const std::size_t outer_owner = graph() != nullptr ? graph_->owner : 0;
  at = read_added(at, pointee, [&](void* ready) -> void* {
    void* made = operations.create(ready);
    std::shared_ptr<void> owner;
    if (operations.ownership == Ownership::shared) {
      owner.reset(made, detail::SharedDeleter{&pointee, operations.dispose});
    }
    operations.set(pointer, made, owner);
    return id_at == nullptr || note_id(id_at, {&pointee, made}, owner) != nullptr ? made : nullptr;
  });
  if (graph_) graph_->owner = outer_owner;
  return at;
}

// With `keep_class`, an Object that holds something is updated, unless an envelope names another class.
const char* Decoder::read_any_object(const char* at, const Type* declared, Object& object, bool keep_class) {
  if (peek(at) != '{') return mismatch(at, "an object or null");
  const Reference old = keep_class ? ObjectAccess::held(object) : Reference();
  Header header;
  if (read_header(at, old.type != nullptr ? old.type : declared, header) == nullptr) return nullptr;
  if (header.reference != nullptr) return fail(at, ErrorCode::reference, "an Object cannot refer to another's object");
  const Setting stays(moving_, false);
  if (old.type != nullptr &&
      (header.name == nullptr || detail::family_of(*old.type, registry()).find(string_at(header.name)))) {
    return read_in_place(at, *old.type, old.address);
  }
  const Setting fresh(updating_, false);
  const detail::Kin* kin = nullptr;
  const Type* actual = class_to_create(header, declared, kin);
  if (actual == nullptr) return nullptr;
  object = ObjectAccess::adopt({actual, create(*actual)});
  return read_object(header, ObjectAccess::held(object), no_owner);
}

}  // namespace waybill::codec
