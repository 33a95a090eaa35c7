// What stands around the fields of an object, or among them, to say what it is: an envelope, a tag, an id, a reference.
// This is the one recogniser of envelopes.
#pragma once

#include "model/read/reading.hpp"

namespace waybill::model {

/// Each position may be null.
struct Header {
  Position open = nullptr;
  /// The object that holds the fields. It is `open`, unless that is an envelope.
  Position body = nullptr;
  /// The value that names the class.
  Position name = nullptr;
  Position id = nullptr;
  Position reference = nullptr;
  /// The end of a reference.
  Position end = nullptr;
  /// Whether it is taken for an envelope by its first keys, with no look at what follows its Body.
  bool trusted = false;
  /// Whether an envelope's keys are spelled `Type` and `Body`.
  bool exact_case = true;

  [[nodiscard]] bool enveloped() const noexcept { return body != open; }
};

/// What may stand at a place.
struct Expected {
  /// Null for any class.
  const Type* declared = nullptr;
  /// Further keys that are tags.
  std::span<const std::string_view> tags{};
};

/// Looks at the keys of the object at `at` until one shows that it is no envelope. False on a fault.
bool read_header(Reading& reading, Position at, const Expected& expected, Header& header, bool may_trust = true);
/// The value of the first key that is spelled exactly so, or null.
Position find_key(Source& source, Position open, std::string_view key);
/// For a trusted envelope whose class will not do. True, with a new header, if further keys show that it is none.
bool is_no_envelope(Reading& reading, const Expected& expected, Header& header);
/// Looks through all the keys of an object whose header has no name for a tag, a `$type` or a `_ClassName`. A key that
/// only some of the family declare counts if it names one of those. False on a fault.
bool find_name(Reading& reading, const Type* declared, const Family& family, Header& header);
/// The class that `name` names, or the family's stand-in. Null after a fault.
const Subclass* class_named(Reading& reading, const Header& header, const Family& family);
/// Whether the value can name a class at all. If not, there is a fault.
bool is_name(Reading& reading, Position at, const Family& family);

/// The name that a whole document gives its class: by its header, by a tag, or by a `$type` or `@type` that is a
/// registered class. It lasts until the next scalar is read. Without `may_have_type_name`, those two are not sought.
std::optional<std::string_view> class_name_of(Reading& reading, Position at, const Expected& expected,
                                              bool may_have_type_name);

/// Reads the fields of an object of the right class, and all that is around them. `owner` is set if it is shared.
Position read_object(Reading& reading, const Header& header, Reference object, const std::shared_ptr<void>& owner = {});
/// Notes that the object has the id at `id_at`. False on a fault.
bool note_id(Reading& reading, Position id_at, Reference object, const std::shared_ptr<void>& owner,
             bool is_in_body = false);

// These record a fault and return null.
Position refuse_tag(Reading& reading, Position at, const Family& family, std::string_view reason);
Position refuse_missing_tag(Reading& reading, Position at, const Family& family, std::string_view tag);
Position refuse_slicing(Reading& reading, Position at, std::string_view actual, const ClassInfo& declared);
Position refuse_envelope_key(Reading& reading, Position key_at);

}  // namespace waybill::model
