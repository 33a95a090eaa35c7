// What a schema means, as classes and types. Run-time classes and C++ headers are both made from it.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>

#include "reflect/runtime.hpp"
#include "schema/document.hpp"

namespace waybill::schema {

struct Class;

struct Enum {
  std::string name;
  const Value* node = nullptr;
  std::vector<detail::EnumInfo::Entry> entries{};
  const Type* number = nullptr;
  /// Whether it takes only the values that have names.
  bool closed = true;
  bool flags = false;
};

/// A type.
struct Shape {
  enum class Kind : std::uint8_t {
    compiled,
    enumeration,
    record,
    pointer,
    optional,
    list,
    fixed_array,
    map,
    tuple,
    variant,
    checked,
  };

  Kind kind = Kind::compiled;
  /// A compiled type from the start, and any other once it has been made.
  const Type* type = nullptr;
  std::vector<Shape*> parts{};
  /// A record's class, or a pointer's, if it has one.
  Class* of = nullptr;
  const Enum* enumeration = nullptr;
  std::size_t count = 0;
  detail::Ownership ownership = detail::Ownership::unique;
  std::vector<Rule> rules{};
  /// Whether a fresh value, such as 0 or an empty string, may be invalid.
  bool needs_value = false;
  /// For an optional: whether it holds a class that holds it in turn.
  bool recursive = false;

  // `Model::add` works these out.
  bool has_class = false;
  std::size_t depth = 0;
  std::size_t fingerprint = 0;

  /// The definition that it was made from, if any.
  std::string_view name{};
  const Value* node = nullptr;
};

struct Member {
  std::string_view key;
  /// `properties[key]`, or else the key in `required`.
  const Value* node = nullptr;
  /// For one that is inherited, that of the base's member; null if only a compiled class has it.
  Shape* shape = nullptr;
  const Value* fallback = nullptr;
  bool required = false;
  /// Whether it has no valid default, and so is not written until it has a value.
  bool omitted = false;
  /// Whether it only adds to a base's member: a default, `required`, or `rules`.
  bool inherited = false;
  std::vector<Rule> rules{};

  [[nodiscard]] std::string_view name() const {
    return (*node)["x-name"].is_string() ? text_of((*node)["x-name"]) : key;
  }
};

struct Class {
  std::string name;
  /// Null for one that the schema only refers to.
  const Value* node = nullptr;
  /// Whether envelopes can name it, unlike one that is written out where it is used.
  bool named = false;
  /// The class of this name that was registered before.
  const Type* existing = nullptr;
  Class* base = nullptr;
  /// The schemas whose properties it has, besides the base's.
  std::vector<const Value*> bodies{};
  std::vector<Member> members{};
  ByName<std::size_t> by_name{};

  bool has_descendants = false;
  /// Whether a class has it as a base other than its first.
  bool mixed_in = false;
  bool polymorphic = false;
  bool has_required = false;
  bool refuses_unknown_keys = false;
  bool keeps_unknown_keys = false;
  /// The schema of the unknown keys' values, or null.
  const Value* unknown_values = nullptr;
  bool is_read = false;

  detail::RuntimeType* made = nullptr;

  [[nodiscard]] const Type& type() const noexcept { return existing != nullptr ? *existing : *made; }
};

struct Model {
  std::shared_ptr<Document> document;
  /// Each after its parts.
  std::deque<Shape> shapes{};
  std::deque<Enum> enums{};
  std::deque<Class> classes{};
  /// Each class after its base, and after those that it holds by value.
  std::vector<Class*> order{};
  /// Null if the schema has only definitions.
  Shape* root = nullptr;

  Shape& add(Shape shape);
};

/// `compiled` are the types that a builder's `x-compiled` keywords count.
Result<void> read_model(Model& model, const ByName<const Type*>& registered, std::span<const Type* const> compiled);

/// Fills in `order`, breaks the cycles of classes that hold each other, and decides which members are `omitted`.
void settle(Model& model);

/// As `Model::order`, and as far as cycles allow, each class also after those that it holds in any other way.
std::vector<Class*> in_order_of_use(Model& model);

}  // namespace waybill::schema
