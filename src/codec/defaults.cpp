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
    Decoder(quiet).read_document(text.view(), {field.type, field.reach.from(object.address)}, detail::Into::existing);
  }
}

}  // namespace

void restore_default(Reference object, const FieldInfo& field, const ReadOptions& options) {
  restore(object, {&field, 1}, options);
}

void restore_defaults(Reference object, const ReadOptions& options) {
  restore(object, detail::class_info(*object.type).fields, options);
}

}  // namespace waybill::codec
