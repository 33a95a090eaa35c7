#include "codec/defaults.hpp"

#include "codec/decoder.hpp"
#include "codec/encoder.hpp"

namespace waybill::codec {
namespace {

void restore(Reference object, std::span<const FieldInfo> fields, const ReadOptions& options) {
  if (table_of(*object.type).construct == nullptr) return;
  detail::Temporary fresh(*object.type);
  fresh.construct();
  const WriteOptions plain;
  const ReadOptions quiet{.registry = options.registry, .user = options.user};
  for (const FieldInfo& field : fields) {
    Buffer text;
    if (!Encoder(text, plain, false).write_document({field.type, field.reach.from(fresh.address())})) continue;
    const Reference member{field.type, field.reach.from(object.address)};
    empty_unwritten_parts(member);
    Decoder(quiet).read_document(text.view(), member, detail::Into::existing);
  }
}

}  // namespace

void empty_unwritten_parts(Reference object) {
  if (form_of(*object.type) != Form::record) return;
  const detail::ClassInfo& info = detail::class_info(*object.type);
  if (info.catch_all) *static_cast<UnknownKeys*>(info.catch_all->reach.from(object.address)) = {};
  for (const detail::FieldInfo& field : info.fields) {
    const Reference member{field.type, field.reach.from(object.address)};
    if (field.is_absent != nullptr) (void)detail::read_from("null", member, detail::Into::existing, {});
    empty_unwritten_parts(member);
  }
}

void restore_default(Reference object, const FieldInfo& field, const ReadOptions& options) {
  restore(object, {&field, 1}, options);
}

void restore_defaults(Reference object, const ReadOptions& options) {
  const ClassInfo& info = detail::class_info(*object.type);
  if (info.catch_all) *static_cast<UnknownKeys*>(info.catch_all->reach.from(object.address)) = {};
  restore(object, info.fields, options);
}

}  // namespace waybill::codec
