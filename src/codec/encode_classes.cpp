// Writes documents, classes and envelopes, and chooses how to write each form.
#include <ranges>

#include <waybill/codec/convert.hpp>

#include "codec/encoder.hpp"
#include "codec/variants.hpp"
#include "codec/wrapping.hpp"
#include "json/documents.hpp"
#include "reflect/family.hpp"
#include "reflect/instances.hpp"

namespace waybill::codec {

using json::put;

namespace {

/// Whether the class has only a Type and a Body, and that Type names it. A third key must then tell the two apart.
WAYBILL_COLD bool passes_for_envelope(const Plan& plan, const void* object) {
  const std::uint32_t index = plan.info->keys.loose("Type");
  if (plan.info->fields.size() != 2 || index >= 2 || !plan.versions.empty()) return false;
  const FieldInfo& field = plan.info->fields[index];
  if (!may_be_string(*field.type)) return false;
  const Result<std::string> text = detail::write_json({field.type, field.reach.from(const_cast<void*>(object))}, {});
  if (!text || !text->starts_with('"')) return false;
  const std::string_view name = std::string_view(*text).substr(1, text->size() - 2);
  return detail::family_of(*plan.type, detail::reflection().global).find(name).has_value();
}

}  // namespace

bool Encoder::write_document(Reference root) {
  root_ = root;
  for (;;) {
    const char* end = write_root(start());
    if (end == nullptr) return false;
    if (!targets_ || !targets_->next_pass()) [[likely]] {
      finish(end);
      return true;
    }
    ordinary_ = false;
  }
}

char* Encoder::write_root(char* at) {
  Reference object = root_;
  if (form_of(*object.type) == Form::object) {
    const Reference held = detail::ObjectAccess::held(*static_cast<const Object*>(object.address));
    if (held.address != nullptr) object = held;
  }
  if (form_of(*object.type) != Form::record) return write(at, *object.type, object.address);
  const Type* declared = object.type;
  if (detail::class_operations_of(*declared).dynamic != nullptr && form_of(*root_.type) == Form::record) {
    const Result<Reference> actual = detail::most_derived(object);
    if (!actual) return fail(actual.error());
    object = *actual;
  }
  const Reference given = std::exchange(root_, object);
  at = write_object(at, object, {.declared = declared, .top_level = true});
  root_ = given;
  return at;
}

char* Encoder::write(char* at, const Type& type, const void* value) {
  const Form form = form_of(type);
  switch (form) {
    case Form::boolean: return json::put_bool(at, load<bool>(value));
    case Form::int8:
    case Form::int16:
    case Form::int32:
    case Form::int64:
    case Form::uint8:
    case Form::uint16:
    case Form::uint32:
    case Form::byte: return write_wide_integer(at, detail::load_integer(form, value));
    case Form::uint64: return write_wide_integer(at, load<std::uint64_t>(value));
    case Form::float32: return write_real(at, load<float>(value));
    case Form::float64: return write_real(at, load<double>(value));
    case Form::long_double: return write_long_double(at, value);
    case Form::string: return write_string(at, *static_cast<const std::string*>(value));
    case Form::text:
    case Form::characters: return write_text(at, type, value);
    case Form::enumeration: return write_enum(at, type, value);
    case Form::duration: return write(at, *table_of(type).element, value);
    case Form::time_point: return write_time(at, type, value);
    case Form::optional: {
      const void* held = operations_of<detail::OptionalOperations>(type).get(type, value);
      if (held == nullptr) return put(at, "null");
      const Type& element = *table_of(type).element;
      return may_need_wrapping(element) ? write_wrapped_if_needed(*this, at, element, held, false)
                                        : write(at, element, held);
    }
    case Form::list:
    case Form::set:
    case Form::fixed_array: return write_list(at, type, value);
    case Form::map: return write_map(at, type, value);
    case Form::tuple: return write_tuple(at, type, value);
    case Form::variant: return write_variant(at, type, value);
    case Form::pointer: return write_pointer(at, type, value);
    case Form::converted: return write_converted(at, type, value);
    case Form::record: return write_struct(at, type, value);
    case Form::value: return json::write_value(*this, at, *static_cast<const Value*>(value));
    case Form::object: {
      const Reference held = detail::ObjectAccess::held(*static_cast<const Object*>(value));
      return held.address != nullptr ? write_object(at, held, {table_of(type).element}) : put(at, "null");
    }
    case Form::nothing: return put(at, "null");
    default: return fail(ErrorCode::bad_class, concat(type.name(), " can only be a member of a class"));
  }
}

char* Encoder::write_steps(char* at, const Plan& plan, const char* object) {
  if (!enter()) return nullptr;
  for (const Step* step = plan.steps.data();; ++step) {
    at = put_text(room(at), *step);
    const char* value = object + step->offset;
    switch (step->action) {
      case Action::boolean: at = json::put_bool(at, load<bool>(value)); continue;
      case Action::int32: at = write_number(at, load<std::int32_t>(value)); continue;
      case Action::uint32: at = write_number(at, load<std::uint32_t>(value)); continue;
      case Action::int64: at = write_wide_integer(at, load<std::int64_t>(value)); continue;
      case Action::uint64: at = write_wide_integer(at, load<std::uint64_t>(value)); continue;
      case Action::float32: at = write_real(at, load<float>(value)); break;
      case Action::float64: at = write_real(at, load<double>(value)); break;
      case Action::string: at = write_string(at, *reinterpret_cast<const std::string*>(value)); break;
      case Action::record: at = write_struct(at, *step->type, value); break;
      case Action::indirect: at = write(at, *step->type, step->field->reach.from(object)); break;
      case Action::more_text: continue;
      case Action::finish: leave(); return at;
      default: at = write(at, *step->type, value); break;
    }
    if (at == nullptr) [[unlikely]]
      return failed_in(step->field->key);
  }
}

char* Encoder::write_struct(char* at, const Type& type, const void* object) {
  if (ordinary_) [[likely]] {
    const Plan& plan = plan_of(type);
    if (plan.writes_plainly) [[likely]]
      return write_plain_body(at, plan, object);
  }
  return write_body(at, plan_for(type, Casing::unreal_struct), object, id_of({&type, const_cast<void*>(object)}));
}

char* Encoder::write_versions(char* at, const Plan& plan) {
  for (const Version& version : std::views::reverse(plan.versions)) {
    at = write_string(room(at), std::string_view(version.key));
    if (at == nullptr) return nullptr;
    at = put(write_number(put(at, ":"), version.owner->own.version), ",");
  }
  return at;
}

char* Encoder::write_body(char* at, const Plan& plan, const void* object, std::uint32_t id) {
  if (plan.writes_plainly && id == 0) return write_plain_body(at, plan, object);
  if (plan.problem) return fail(*plan.problem);
  at = put(room(at), "{");
  if (id != 0) at = put_id(at, id);
  if (plan.envelope_keys == 2 && !for_unreal() && passes_for_envelope(plan, object)) at = put(at, R"("$version":1,)");
  at = write_versions(at, plan);
  if (at != nullptr && plan.omits) {
    at = write_present_fields(at, plan, object);
  } else if (at != nullptr && !plan.info->fields.empty()) {
    // The steps open and close an object of their own, whose braces give way to what is around them.
    const std::size_t joint = offset_of(--at);
    const char before = *at;
    at = write_steps(at, plan, static_cast<const char*>(object));
    if (at == nullptr) return nullptr;
    *position_of(joint) = before;
    at[-1] = ',';
  }
  if (at != nullptr && plan.info->catch_all) {
    at = write_unknown_keys(at, plan, *static_cast<const UnknownKeys*>(plan.info->catch_all->reach.from(object)));
  }
  return at != nullptr ? json::close(at, '}') : nullptr;
}

Envelope Encoder::envelope_choice(const Type* declared) const {
  return declared != nullptr ? detail::class_info(*declared).own.envelope.value_or(options_->envelope)
                             : options_->envelope;
}

char* Encoder::write_object(char* at, Reference object, Standing standing) {
  const Plan& plan = plan_for(*object.type, Casing::unreal_object);
  const Envelope choice = envelope_choice(standing.declared);
  const bool as_declared =
      standing.declared == object.type ||
      (standing.declared != nullptr && detail::class_info(*standing.declared).identity == plan.info->identity);
  const bool message = standing.top_level && is_message_;
  const bool wanted = plan.polymorphic || !as_declared || standing.in_variant || message;
  const std::uint32_t id = id_of(object);
  if (choice == Envelope::always || (choice == Envelope::automatic && wanted))
    return write_envelope(at, plan, object.address, id);
  if (!as_declared) {
    return fail(ErrorCode::invalid_argument,
                concat("this ", standing.declared != nullptr ? standing.declared->name() : "Object", " is a ",
                       plan.info->name, ", which could not be read back without an envelope; allow envelopes"));
  }
  const bool like_struct = standing.top_level && !message && for_unreal();
  return write_body(at, like_struct ? plan_for(*object.type, Casing::unreal_struct) : plan, object.address, id);
}

char* Encoder::write_envelope(char* at, const Plan& plan, const void* object, std::uint32_t id) {
  if (!enter()) return nullptr;
  const auto* unknown =
      plan.info->stands_in() ? static_cast<const UnknownClass*>(plan.info->catch_all->reach.from(object)) : nullptr;
  at = put(room(at), "{");
  if (id != 0) at = put_id(at, id);
  if (unknown != nullptr && !unknown->name.empty()) {
    at = write_string(put(at, R"("Type":)"), unknown->name);
    if (at == nullptr) return nullptr;
    at = put(at, R"(,"Body":)");
  } else {
    at = write_raw(at, std::string_view(plan.envelope).substr(1));
  }
  at = write_body(at, plan, object, 0);
  if (at == nullptr) return nullptr;
  leave();
  return put(room(at), "}");
}

}  // namespace waybill::codec
