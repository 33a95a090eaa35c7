// What the command line and the builder need of loading, beyond the public calls.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <waybill/schema/schema.hpp>

namespace waybill::schema {

struct Model;

/// Registers a schema's classes, and gives the type that its root stands for: a class, which is not registered if it
/// has no name, or any other type. Null if only an envelope can tell, or if the schema has nothing but definitions.
Result<const Type*> load(std::string_view text, std::string source, const SchemaOptions& options);

struct Input {
  std::string_view text;
  std::string source{};
  /// False for text that was made from a `Value`.
  bool has_lines = true;
  std::span<const Type* const> compiled{};
  /// A class that the schema may refer to, even if it is not registered.
  const Type* base = nullptr;
  /// Whether it is a warning for the schema to name no class.
  bool expects_classes = false;
};

/// The same, leaving the model for the caller. It refers to the registry's types.
Result<void> load(const Input& input, const SchemaOptions& options, Model& model);

}  // namespace waybill::schema
