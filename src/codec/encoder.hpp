// Walks a Type over the JSON writer. The functions keep to the writer's rules for positions, room and faults.
#pragma once

#include <memory>

#include "codec/plan.hpp"
#include "codec/targets.hpp"
#include "json/writer.hpp"

namespace waybill::codec {

/// Where an object stands, which decides its envelope.
struct Standing {
  /// Null where any class may stand.
  const Type* declared;
  bool top_level = false;
  bool in_variant = false;
};

class Encoder : public json::Writer {
 public:
  Encoder(Buffer& out, const WriteOptions& options, bool is_message) noexcept
      : Writer(out, options.max_depth, options.dialect == Dialect::unreal),
        options_(&options),
        is_message_(is_message),
        default_keys_(options.naming == Naming::declared && options.dialect == Dialect::standard),
        ordinary_(default_keys_) {}

  /// Appends the compact text to the buffer. On a fault, the buffer's contents stay as they were.
  bool write_document(Reference root);
  /// Called first, it makes `write_document` put each shared object as near to the root as it can.
  bool survey(Reference root);

  char* write(char* at, const Type& type, const void* value);

 private:
  // encode_quick.cpp
  char* write_by_stencil(char* at, const Plan& plan, const void* object);
  /// For a class that writes plainly.
  WAYBILL_INLINE char* write_plain_body(char* at, const Plan& plan, const void* object) {
    return ordinary_ && plan.stencil.fits(depth_left()) ? write_by_stencil(at, plan, object)
                                                        : write_steps(at, plan, static_cast<const char*>(object));
  }

  // encode_classes.cpp
  char* write_root(char* at);
  char* write_steps(char* at, const Plan& plan, const char* object);
  char* write_struct(char* at, const Type& type, const void* object);
  char* write_body(char* at, const Plan& plan, const void* object, std::uint32_t id);
  char* write_versions(char* at, const Plan& plan);
  char* write_object(char* at, Reference object, Standing standing);
  char* write_envelope(char* at, const Plan& plan, const void* object, std::uint32_t id);
  [[nodiscard]] Envelope envelope_choice(const Type* declared) const;
  [[nodiscard]] const Plan& plan_for(const Type& type, Casing unreal_casing) const {
    return default_keys_ ? plan_of(type)
                         : plan_of(type, options_->naming, for_unreal() ? unreal_casing : Casing::standard);
  }

  // encode_containers.cpp
  char* write_list(char* at, const Type& type, const void* list);
  char* write_run(char* at, const Type& element, detail::Run run);
  char* write_bytes(char* at, const Type& type, const void* list);
  char* write_map(char* at, const Type& type, const void* map);
  char* write_key(char* at, const Type& type, const void* key);
  char* write_tuple(char* at, const Type& type, const void* tuple);
  char* write_converted(char* at, const Type& type, const void* value);
  char* write_variant(char* at, const Type& type, const void* variant);
  /// Replaces `removed` bytes at `offset` with `text`, in what ends at `at`.
  char* splice(char* at, std::size_t offset, std::size_t removed, std::string_view text);

  // encode_present.cpp
  char* write_present_fields(char* at, const Plan& plan, const void* object);

  // encode_scalars.cpp
  char* write_enum(char* at, const Type& type, const void* value);
  char* write_text(char* at, const Type& type, const void* text);
  char* write_time(char* at, const Type& type, const void* time);
  char* write_long_double(char* at, const void* number);

  // encode_pointers.cpp
  char* write_pointer(char* at, const Type& type, const void* pointer);
  char* write_pointee(char* at, Reference pointee, Standing standing);
  char* write_shared(char* at, Reference pointee, Standing standing);
  char* write_in_full(char* at, Reference pointee, Standing standing);
  char* write_reference(char* at, TargetKey key);
  char* write_reference(char* at, Reference target);
  char* write_kept(char* at, const Value& value, const detail::KeptReferences& references);
  char* write_unknown_keys(char* at, const Plan& plan, const UnknownKeys& unknown);
  static char* put_id(char* at, std::uint32_t id);
  /// An object's id, or 0 if nothing refers to it.
  std::uint32_t id_of(Reference object) { return targets_ ? targets_->id_of(object) : 0; }
  Targets& targets();

  const WriteOptions* options_;
  Reference root_;
  std::unique_ptr<Targets> targets_;
  bool is_message_;
  bool default_keys_;
  /// Default keys, and no struct has an id.
  bool ordinary_;
};

/// These write a document the long way: in place of what `out` holds, and after it.
Result<std::string_view> encode(Reference object, Buffer& out, const WriteOptions& options);
Result<void> encode_message(Reference object, Buffer& out, const WriteOptions& options);

}  // namespace waybill::codec
