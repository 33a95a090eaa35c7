// Reads objects that are named as we name them, by an envelope or a first key, in a document with no references.
#include "codec/json/decoder.hpp"
#include "model/read/forms.hpp"
#include "model/read/header.hpp"

namespace waybill::codec {
namespace {

constinit const std::shared_ptr<void> no_owner;

/// The end of `{"Type":"Name","Body":` in any layout, or null.
WAYBILL_INLINE const char* find_body(const json::Reader& reader, const char* at, std::string_view& name) noexcept {
  const auto after = [&reader](const char* from, const auto& literal) WAYBILL_INLINE_LAMBDA {
    return reader.has(from, literal) ? reader.skip_space(from + sizeof literal - 1) : nullptr;
  };
  at = reader.has(at, R"({"Type":")") ? at + 8 : after(reader.skip_space(at + 1), R"("Type":)");
  if (at == nullptr || reader.peek(at) != '"') return nullptr;
  const char* quote = json::find_special(reader.begin(), at + 1, reader.end());
  name = {at + 1, quote};
  if (reader.has(quote, R"(","Body":{)")) [[likely]]
    return quote + 9;
  at = after(quote, R"(",)");
  if (at != nullptr) at = after(at, R"("Body":)");
  return at != nullptr && reader.peek(at) == '{' ? at : nullptr;
}

/// The plain string that follows `opening`, or nothing.
WAYBILL_INLINE std::string_view name_after(const json::Reader& reader, const char* at,
                                           std::string_view opening) noexcept {
  if (opening.empty() || !std::string_view(at, reader.end()).starts_with(opening) ||
      reader.peek(at + opening.size()) != '"')
    return {};
  const char* first = at + opening.size() + 1;
  const char* quote = json::find_special(reader.begin(), first, reader.end());
  return reader.peek(quote) == '"' ? std::string_view(first, quote) : std::string_view();
}

/// `at` is after the envelope's Body.
WAYBILL_APART const char* close_envelope(Decoder& decoder, const char* at) {
  bool more = true;
  for (at = decoder.next_item(at, '}', more); more; at = decoder.next_item(at, '}', more)) {
    std::string_view key;
    const char* value = decoder.read_key(at, key);
    if (value != nullptr && key != "$id") return model::refuse_envelope_key(decoder.reading(), at);
    at = value != nullptr ? decoder.skip_value(value) : nullptr;
    if (at == nullptr) return nullptr;
  }
  return at;
}

}  // namespace

WAYBILL_INLINE const char* Decoder::read_enveloped(const char* body, const Plan& plan, void* object) {
  if (!enter(body)) return nullptr;
  const std::size_t notes = notes_taken();
  const char* at = read_plain_body(body, plan, object, Named::yes);
  if (at == nullptr || notes != notes_taken()) hide_key_of(body);
  leave();
  if (at == nullptr) return nullptr;
  at = skip_space(at);
  return peek(at) == '}' ? at + 1 : close_envelope(*this, at);
}

const char* Decoder::read_headed_struct(const char* at, const Plan& plan, void* object) {
  std::string_view name;
  const bool is_simple = plan.reads_plainly && plan.model->envelope_keys == 0 && reading_.options->tag.empty();
  const char* body = is_simple ? find_body(*this, at, name) : nullptr;
  if (body != nullptr && name == plan.model->info->name && reading_.graph() == nullptr)
    return read_enveloped(body, plan, object);
  return model::read_struct(reading_, at, *plan.model->type, object);
}

const char* Decoder::read_variant(const char* at, const Type& type, void* variant) {
  const model::VariantModel& model = model::variant_model_of(type);
  const detail::Family& classes = *model.classes;
  std::string_view name;
  const char* body = classes.tags.empty() ? find_body(*this, at, name) : nullptr;
  if (!classes.tags.empty() && classes.tags.front() != "Type")
    name = name_after(*this, at, plan_of(*classes.members.front().type).tag_opening);
  const bool is_named = (body != nullptr || !classes.tags.empty()) && !name.empty() && reading_.graph() == nullptr &&
                        reading_.tag_within(reading_.parents).empty();
  const std::uint32_t found = is_named ? classes.names.exact(name) : NameIndex::none;
  const Plan* plan = found < classes.members.size() ? &plan_of(*classes.members[found].type) : nullptr;
  if (plan == nullptr || !plan->reads_plainly || plan->model->envelope_keys > (body != nullptr ? 0 : 1))
    return read_generally(at, type, variant);
  const detail::Table& table = table_of(*plan->model->type);
  const bool has_that_tag = body != nullptr || plan->model->info->tag == classes.members.front().info->tag;
  if (table.construct == nullptr || table.size > table_of(type).size || !has_that_tag)
    return read_generally(at, type, variant);
  void* object = operations_of<detail::VariantOperations>(type).emplace(variant, model.index_of_class[found], nullptr);
  return body != nullptr ? read_enveloped(body, *plan, object) : read_plain_body(at, *plan, object, Named::yes);
}

const char* Decoder::read_pointer(const char* at, const Type& type, void* pointer) {
  const auto& operations = operations_of<detail::PointerOperations>(type);
  const Plan* base = form_of(element_of(type)) == Form::record ? &plan_of(element_of(type)) : nullptr;
  if (base == nullptr || operations.ownership >= detail::Ownership::weak || reading_.graph() != nullptr)
    return read_generally(at, type, pointer);
  const Plan* plan = nullptr;
  const detail::Subclass* named = nullptr;
  const char* body = nullptr;
  if (detail::class_operations_of(*base->model->type).dynamic != nullptr) {
    std::string_view name;
    if (!base->tag_opening.empty()) {
      name = name_after(*this, at, base->tag_opening);
    } else if (base->model->envelope_keys == 0 && reading_.tag_within(reading_.parents).empty()) {
      body = find_body(*this, at, name);
      if (body == nullptr) name = {};
    }
    const detail::Family& family = detail::family_of(*base->model->type, reading_.registry());
    const std::uint32_t found = name.empty() ? NameIndex::none : family.names.exact(name);
    named = found < family.members.size() ? &family.members[found] : nullptr;
    plan = named != nullptr ? &plan_of(*named->type) : nullptr;
    // With `Type` for its tag, it could still be an envelope.
    if (body == nullptr && base->model->info->tag == "Type") plan = nullptr;
  } else if (!base->model->polymorphic && !may_have_header(at)) {
    plan = base;
  }
  const auto create =
      plan != nullptr && plan->reads_plainly ? detail::class_operations_of(*plan->model->type).create : nullptr;
  if (create == nullptr) return read_generally(at, type, pointer);
  const Type& actual = *plan->model->type;
  if (!reading_.charge(at, table_of(actual).size)) return nullptr;
  void* object = create(actual, nullptr, reading_.construction());
  void* pointee = named != nullptr ? named->to_base.from(object) : object;
  if (operations.ownership == detail::Ownership::unique) {
    operations.set(pointer, pointee, no_owner);
  } else {
    operations.set(pointer, pointee, detail::share_instance({&actual, object}));
  }
  return body != nullptr ? read_enveloped(body, *plan, object)
                         : read_plain_body(at, *plan, object, named != nullptr ? Named::yes : Named::no);
}

}  // namespace waybill::codec
