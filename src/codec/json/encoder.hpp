// The fast paths of writing JSON text: the commonest values and objects. Whatever is out of the ordinary goes to the
// model's general path, so no rule of the object model stands here.
//
// The functions keep to the writer's rules for positions, room and faults.
#pragma once

#include "codec/json/plan.hpp"
#include "codec/json/text_sink.hpp"
#include "json/writer.hpp"
#include "model/write/writing.hpp"

namespace waybill::codec {

class Encoder : public json::Writer {
 public:
  Encoder(Buffer& out, const WriteOptions& options, bool is_message) noexcept
      : Writer(out, options.max_depth, options.dialect == Dialect::unreal),
        sink_(*this, out.size()),
        writing_(sink_, options, is_message) {}

  /// Appends the compact text to the buffer. On a fault, the buffer's contents stay as they were.
  bool write_document(Reference root);
  char* write(char* at, const Type& type, const void* value);
  /// For a class that writes plainly.
  WAYBILL_INLINE char* write_plain_body(char* at, const Plan& plan, const void* object) {
    return writing_.is_ordinary && plan.stencil.fits(depth_left())
               ? write_by_stencil(at, plan, object)
               : write_steps(at, plan, static_cast<const char*>(object));
  }
  char* write_steps(char* at, const Plan& plan, const char* object);

 private:
  WAYBILL_APART char* write_generally(char* at, const Type& type, const void* value);
  char* write_by_stencil(char* at, const Plan& plan, const void* object);
  char* write_struct(char* at, const Type& type, const void* object);
  char* write_object(char* at, Reference object, model::Standing standing);
  char* write_pointer(char* at, const Type& type, const void* pointer);
  char* write_variant(char* at, const Type& type, const void* variant);
  char* write_map(char* at, const Type& type, const void* map);
  char* write_run(char* at, const Type& element, detail::Run run);

  TextSink sink_;
  model::Writing writing_;
};

/// These write a document the long way: in place of what `out` holds, and after it.
Result<std::string_view> encode(Reference object, Buffer& out, const WriteOptions& options);
Result<void> encode_message(Reference object, Buffer& out, const WriteOptions& options);

}  // namespace waybill::codec
