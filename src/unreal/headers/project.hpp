// The declarations of all the headers together, and what the type of each property means.
#pragma once

#include <map>
#include <set>

#include "unreal/engine_types.hpp"
#include "unreal/headers/declarations.hpp"

namespace waybill::unreal {

struct PropertyType {
  enum class Kind : std::uint8_t {
    /// It cannot travel.
    none,
    /// Any JSON, which passes through.
    any,
    boolean,
    integer,
    real,
    string,
    engine,
    enumeration,
    /// One that the headers do not declare.
    unknown_enumeration,
    record,
    pointer,
    list,
    map,
  };

  Kind kind = Kind::none;
  /// As Unreal's C++ spells it, without template arguments.
  std::string_view name{};
  const Record* record = nullptr;
  const Enumeration* enumeration = nullptr;
  /// A list's element, or a map's key and value.
  std::vector<PropertyType> parts{};
  /// That of a fixed array, if it is known.
  std::size_t length = 0;
  /// What the user should be told about it, as the end of a sentence that starts with the property.
  std::string remark{};
};

class Project {
 public:
  /// Adds those of the engine's structs that are declared here. Of two declarations of one name, the first counts.
  explicit Project(Declarations& declarations);

  /// Those of the headers, without repeats.
  [[nodiscard]] const std::vector<const Record*>& records() const { return own_records_; }
  [[nodiscard]] const std::vector<const Enumeration*>& enumerations() const { return own_enumerations_; }

  /// With those of the engine.
  [[nodiscard]] const std::map<std::string_view, const Record*>& records_by_name() const { return records_; }

  /// The name under `$defs`.
  [[nodiscard]] const std::string& name_of(const Declaration& declaration) const { return names_.at(&declaration); }
  /// Null if it has none, or if no header declares it.
  [[nodiscard]] const Record* base_of(const Record& record) const;
  [[nodiscard]] bool has_descendants(const Record& record) const { return with_descendants_.contains(&record); }

  struct Member {
    const Record* owner = nullptr;
    const Property* property = nullptr;
  };
  /// Looks in the bases too, and like Unreal ignores case.
  [[nodiscard]] Member find(const Record& record, std::string_view name) const;

  [[nodiscard]] PropertyType type_of(const Record& owner, const Property& property) const;
  [[nodiscard]] std::optional<std::int64_t> enumerator(std::string_view qualified_name) const;

 private:
  void add_names();
  void link_bases(Declarations& declarations);
  [[nodiscard]] PropertyType resolve(const TypeName& type, const Record& owner, const Property& property) const;
  [[nodiscard]] PropertyType resolve_template(const TypeName& type, const Record& owner,
                                              const Property& property) const;
  [[nodiscard]] PropertyType resolve_pointer(std::string_view name, const Record& owner,
                                             const Property& property) const;
  [[nodiscard]] PropertyType resolve_enumeration(std::string_view name) const;

  const Declarations* declarations_;
  std::vector<const Record*> own_records_;
  std::vector<const Enumeration*> own_enumerations_;
  std::map<std::string_view, const Record*> records_;
  std::map<std::string_view, const Enumeration*> enumerations_;
  std::map<const Declaration*, std::string> names_;
  std::map<const Record*, const Record*> bases_;
  std::set<const Record*> with_descendants_;
  std::map<std::pair<const Record*, std::string>, const Property*> properties_;
};

/// The name that the engine knows a struct or a class by: `Hit` for `FHit`.
std::string_view engine_name_of(const Record& record);
/// The key of a property in JSON.
std::string_view key_of(const Property& property);
/// Whether the number fits the integer type of this name, such as `uint8`.
bool fits(const Value& number, std::string_view integer_type);

/// A header that declares the members of some of the engine's structs.
std::string_view engine_structs();

/// The schema of everything that was declared. It adds to the warnings.
Value schema_of_declarations(Declarations& declarations);

}  // namespace waybill::unreal
