// Walks a Type over the JSON reader. The functions keep to the reader's rules for positions and faults.
#pragma once

#include <memory>

#include <waybill/codec/convert.hpp>

#include "codec/graph.hpp"
#include "codec/plan.hpp"
#include "codec/quick_values.hpp"
#include "codec/wrapping.hpp"
#include "json/documents.hpp"
#include "reflect/family.hpp"
#include "reflect/instances.hpp"

namespace waybill::codec {

class SeenFields;

extern const std::shared_ptr<void> no_owner;

inline bool can_be_empty(Form form) noexcept {
  return form == Form::optional || form == Form::pointer || form == Form::object || form == Form::nothing;
}
/// Whether `null` is a value of this type.
bool takes_null(const Type& type);
/// Whether the value at `at` is a string of a few digits, as .NET's ids are.
bool is_serial_number(const json::Reader& reader, const char* at);
/// Whether the value at `at` is nested less deeply in arrays than `list` is.
bool is_one_element(const json::Reader& reader, const char* at, const Type& list);

/// What stands around an object's fields. Each is a position, or null.
struct Header {
  /// The object that holds the fields.
  const char* body = nullptr;
  /// The string that names the class.
  const char* name = nullptr;
  /// Its size without quotes, if it is known to need no unescaping. Otherwise 0.
  std::size_t plain_name_size = 0;
  const char* id = nullptr;
  const char* reference = nullptr;
  /// The end of the envelope or reference, if that has been found.
  const char* end = nullptr;
  bool enveloped = false;
  /// The start of an envelope whose end has not been looked at.
  const char* trusted = nullptr;
};

class Decoder : public json::Reader {
 public:
  explicit Decoder(const ReadOptions& options) noexcept
      : Reader(options.strict, options.max_depth, options.warnings != nullptr), options_(&options) {}

  /// The top-level object will not move, and it is an error for it to have keys of which none names a field.
  void expect_message() noexcept { is_message_ = true; }
  /// Takes a single value, and not only several, for the JSON Lines of a list.
  void expect_lines() noexcept { expects_lines_ = true; }

  /// On a fault, `error()` tells it.
  bool read_document(std::string_view text, Reference root, detail::Into into);

  /// The name in the header of the object that `text` is, if it has one.
  std::optional<std::string_view> class_name_in(std::string_view text);
  /// Whether `text` names its class, where keys that are fields of `declared` do not count.
  bool is_envelope(std::string_view text, const Type& declared);

  /// `null` empties what can be empty, and otherwise keeps the value.
  const char* read(const char* at, const Type& type, void* value);
  /// The same, without first trying the plainest spelling.
  const char* read_slowly(const char* at, const Type& type, void* value);
  [[nodiscard]] Bounds bounds() const noexcept { return {begin(), end()}; }

 private:
  /// Sets a flag for a while.
  class Setting {
   public:
    Setting(bool& flag, bool value) noexcept : flag_(&flag), before_(std::exchange(flag, value)) {}
    Setting(const Setting&) = delete;
    Setting& operator=(const Setting&) = delete;
    ~Setting() { *flag_ = before_; }

   private:
    bool* flag_;
    bool before_;
  };

  // decode.cpp
  const char* read_root(const char* at, Reference root);
  bool read_root_in_memory(const char* at, Reference root);
  bool end_document(const char* at) {
    return finish(at) && (!graph_ || graph_->complete(*this, options_->allow_cycles));
  }
  const char* read_present(const char* at, const Type& type, void* value);
  /// Gives a value, in the memory of `room`, to a type that has no default.
  const char* read_unconstructed(const char* at, const Type& type, detail::Temporary& room);
  /// Constructs a value in `room`, and reads it.
  const char* read_new(const char* at, const Type& type, detail::Temporary& room);
  /// Makes a fresh element with `add(ready)`, which gives its address, and reads it.
  template <class Add>
  const char* read_added(const char* at, const Type& type, Add add);
  [[nodiscard]] Construction construction() const noexcept { return {parents_, options_->user}; }
  /// Null unless the document has references.
  Graph* graph() { return graph_known_ ? graph_.get() : look_for_references(); }
  Graph* look_for_references();
  [[nodiscard]] std::size_t recorded() const noexcept { return graph_ ? graph_->recorded() : 0; }

  // decode_null.cpp
  const char* read_null(const char* at, const char* after, const Type& type, void* value);
  bool accept_default(const char* at, Reference kept);

  // decode_quick.cpp
  const char* read_by_stencil(const char* at, const Plan& plan, void* object);
  /// For a class that reads plainly. The stencil of a whole document has been tried already.
  WAYBILL_INLINE const char* read_plain_body(const char* at, const Plan& plan, void* object) {
    return plan.stencil.fits(depth_left()) && has(at, "{\"") && at != begin()
               ? read_by_stencil(at, plan, object)
               : read_steps(at, plan, static_cast<char*>(object));
  }

  // decode_fields.cpp
  const char* read_struct(const char* at, const Type& type, void* object);
  const char* read_steps(const char* open, const Plan& plan, char* object);
  const char* read_in_any_order(const char* open, const char* at, const Plan& plan, char* object, std::size_t done);
  WAYBILL_INLINE const char* read_member(const char* at, const Step& step, char* object);
  WAYBILL_APART const char* read_member_slowly(const char* at, const Step& step, char* object);
  WAYBILL_APART const char* read_any_member(const char* key_at, const Plan& plan, char* object, const Spelling*& last,
                                            SeenFields& seen, bool& unmatched);
  const char* read_key_of(const char* at, const Plan& plan, const Spelling*& last, Meaning& meaning);

  // decode_keys.cpp
  const char* read_repeated(const char* key_at, const char* at, Meaning meaning, const Plan& plan, char* object,
                            bool had_exact);
  const char* read_class_name_key(const char* key_at, const char* at, const Plan& plan, char* object);
  const char* read_other_key(const char* key_at, const char* at, Role role, const Plan& plan, char* object);
  const char* read_unknown_key(const char* key_at, const char* at, const Plan& plan, char* object);
  WAYBILL_COLD const char* inexact_key(const char* key_at, const FieldInfo& field);
  WAYBILL_COLD const char* missing_key(const char* open, const Plan& plan, std::uint32_t field);
  /// Gives `after`, unless the object is a message, or would be an envelope but for a further key or a wrong Body.
  WAYBILL_COLD const char* no_known_key(const char* open, const char* after, const Plan& plan);
  WAYBILL_COLD const char* repeat_among_references(const char* key_at);
  std::string_view string_at(const char* at);

  // decode_objects.cpp
  /// `declared` is null where any class may stand.
  const char* read_header(const char* at, const Type* declared, Header& header);
  const char* scan_header(const char* at, const Type* declared, Header& header, bool may_trust = true);
  /// For an envelope whose class will not do. True, with a new header, if further keys show that it is no envelope.
  bool is_no_envelope(const Type* declared, Header& header);
  [[nodiscard]] WAYBILL_INLINE bool may_have_header(const char* at) const noexcept {
    at = skip_space(at + 1);
    if (end() - at < 6 || *at != '"') return false;
    const char first = to_lower(at[1]);
    return first == '$' || first == '_' || ((first == 't' || first == 'b') && at[5] == '"');
  }
  /// The end of `{"Type":"Name","Body":` in any layout, or null.
  WAYBILL_INLINE const char* usual_header(const char* at, std::string_view& name) const noexcept;
  const detail::Kin* class_named(const Header& header, const detail::Family& family);
  const char* read_in_place(const char* at, const Type& type, void* object);
  const char* read_object(const Header& header, Reference object, const std::shared_ptr<void>& owner = {});
  /// `at` is the end of `body`, or null.
  WAYBILL_INLINE const char* leave_envelope(const char* body, const char* at, std::size_t notes_before,
                                            const char* known_end);
  const char* read_usual_pointer(const char* at, const Type& type, void* pointer);
  const char* close_envelope(const char* at);
  const char* read_body(const char* at, const Plan& plan, void* object);
  /// Gives `after`, once the hooks of the object at `at` have run or been put off.
  const char* end_object(const char* at, const char* after, const Plan& plan, void* object);
  bool run_hooks(const char* at, const Plan& plan, void* object);
  detail::RegistryState& registry() {
    if (registry_ == nullptr) registry_ = &detail::RegistryState::of(options_->registry);
    return *registry_;
  }

  // decode_versions.cpp
  const char* read_versioned(const char* at, const Plan& plan, void* object);
  const char* read_upgraded(const char* at, const Plan& plan, void* object, const std::vector<std::uint32_t>& found);
  const char* read_version(const char* at, const ClassInfo& owner, std::uint32_t& version);
  const char* read_version_key(const char* key_at, const char* at, const Plan& plan, char* object);

  // decode_pointers.cpp
  const char* read_pointer(const char* at, const Type& type, void* pointer);
  const char* read_class_pointer(const char* at, const Type& type, void* pointer);
  const char* read_plain_pointer(const char* at, const Type& type, void* pointer);
  const char* read_pointee(const char* at, const Type& type, void* pointer, const char* id_at);
  const char* read_reference(const Header& header, const Type& type, void* pointer);
  const char* read_any_object(const char* at, const Type* declared, Object& object, bool keep_class);
  /// A class that can be constructed, or null after a fault. `kin` is set if the object names its class.
  WAYBILL_COLD bool may_skip_type(const char* at, const Type& declared);
  const Type* class_to_create(const Header& header, const Type* declared, const detail::Kin*& kin);
  void* create(const Type& type) { return detail::class_operations_of(type).create(type, nullptr, construction()); }
  const char* note_id(const char* id_at, Reference object, const std::shared_ptr<void>& owner);
  /// Reads what an optional or pointer holds with `read(at)`, from inside {"$value":...} if it is wrapped so.
  template <class Read>
  const char* read_held(const char* at, const Type& held, Read read);
  /// The value in {"$value":...}, and in `after` the end of that wrapper. Otherwise null.
  const char* unwrap(const char* at, const char*& after);
  /// The value of a first key spelled exactly so, or null.
  const char* first_key_is(const char* open, std::string_view quoted_key);

  // decode_containers.cpp
  const char* read_optional(const char* at, const Type& type, void* optional);
  const char* read_list(const char* at, const Type& type, void* list);
  const char* read_lines(const char* at, const Type& type, void* list);
  WAYBILL_INLINE const char* read_elements(const char* at, const Type& type, void* list);
  const char* read_element(const char* at, const Type& type, void* list);
  const char* read_sealed_element(const char* at, const Type& type, void* list);
  template <class Number>
  const char* read_numbers(const char* at, const Type& type, void* list);
  const char* read_wrapped_list(const char* at, const Type& type, void* list);
  const char* read_bytes(const char* at, const Type& type, void* list);
  const char* read_fixed(const char* at, const Type& type, void* value);
  const char* read_map(const char* at, const Type& type, void* map);
  const char* read_waiting_entry(const char* key_at, const char* at, Reference map);
  /// Whether a container of these is in a class whose move is a copy, so that its elements do not stay either.
  WAYBILL_INLINE bool will_be_copied(const Type& element);
  const char* read_map_key(const char* at, const Type& type, detail::Temporary& key);
  const char* read_converted(const char* at, const Type& type, void* value, detail::Temporary* room);
  /// Reads a value that is used at once and then moves, and so can take no part in references.
  template <class Read>
  const char* read_transient(const char* at, Read read);

  // decode_variants.cpp
  const char* read_variant(const char* at, const Type& type, void* variant);
  const char* read_alternative(const char* at, const Type& type, void* variant, std::size_t index);
  const char* read_object_alternative(const char* at, const Type& type, void* variant);
  const char* read_indexed_alternative(const char* at, const char* index_at, const Type& type, void* variant);

  // decode_scalars.cpp
  const char* read_bool(const char* at, void* value);
  const char* read_integer(const char* at, const Type& type, void* value);
  const char* read_real(const char* at, const Type& type, void* value);
  const char* read_number_text(const char* at, const Type& type, std::string& storage, std::string_view& number);
  const char* read_text(const char* at, const Type& type, void* value);
  const char* read_enum(const char* at, const Type& type, void* value);
  const char* read_time(const char* at, const Type& type, void* value);
  /// Whether strings may stand for numbers and booleans.
  [[nodiscard]] bool takes_text() const noexcept { return !strict() || in_map_key_; }

  friend class Graph;

  const ReadOptions* options_;
  detail::RegistryState* registry_ = nullptr;
  std::string_view document_;
  const Type* root_type_ = nullptr;
  const detail::Lineage* parents_ = nullptr;
  std::unique_ptr<Graph> graph_;
  std::uint64_t upgraded_bytes_ = 0;
  bool graph_known_ = false;
  /// Whether the value being read will move before the caller sees it.
  bool moving_ = false;
  /// Whether it is inside a converter's `As`, which is consumed.
  bool converting_ = false;
  bool transient_ = false;
  bool updating_ = false;
  bool in_map_key_ = false;
  bool saw_id_ = false;
  bool is_message_ = false;
  bool expects_lines_ = false;
};

/// `read_as_written`, with or without an envelope.
bool read_message_as_written(std::string_view text, Reference object, std::size_t max_depth);

template <class Read>
const char* Decoder::read_transient(const char* at, Read read) {
  const Setting transient(transient_, true);
  const Setting moving(moving_, true);
  const Setting converting(converting_, true);
  return read(at);
}

template <class Read>
const char* Decoder::read_held(const char* at, const Type& held, Read read) {
  const char* after = nullptr;
  const char* value = peek(at) == '{' && may_need_wrapping(held) ? unwrap(at, after) : nullptr;
  if (value == nullptr) return read(at);
  return read(value) != nullptr ? after : nullptr;
}

template <class Add>
const char* Decoder::read_added(const char* at, const Type& type, Add add) {
  if (table_of(type).construct != nullptr) [[likely]] {
    void* added = add(nullptr);
    return added != nullptr ? read(at, type, added) : nullptr;
  }
  const auto room = std::make_unique<detail::Temporary>(type);
  if (room->construct(construction())) {
    void* added = add(room->address());
    return added != nullptr ? read(at, type, added) : nullptr;
  }
  at = read_unconstructed(at, type, *room);
  return at != nullptr && add(room->address()) != nullptr ? at : nullptr;
}

}  // namespace waybill::codec
