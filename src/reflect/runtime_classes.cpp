// Lays out run-time classes. The base comes first. The root of a polymorphic hierarchy starts with the address of the
// object's class, unless it is a compiled class, whose `Extended` subclass then knows it.
#include <algorithm>
#include <cstring>

#include "reflect/runtime.hpp"
#include "text/text.hpp"

namespace waybill::detail {
namespace {

const RuntimeType& as_runtime(const Type& type) noexcept { return static_cast<const RuntimeType&>(type); }

void* create_runtime(const Type& type, void* where, const Construction& /*construction*/) {
  if (where == nullptr) return new_value(type);
  table_of(type).construct(type, where);
  return where;
}

Dynamic dynamic_class(const void* object) { return {object, as<const Type*>(object), nullptr}; }

void construct_extended(const Type& type, void* where) {
  const ExtensionOperations& extension = *class_operations_of(type).extension;
  extension.construct(where, type,
                      [](const Type& own, void* object) { as_runtime(own).recipe.undo(static_cast<char*>(object)); });
  std::memset(static_cast<char*>(where) + extension.size, 0, table_of(type).size - extension.size);
  as_runtime(type).recipe.run(static_cast<char*>(where));
}

void destroy_extended(const Type& type, void* object) {
  const Type& compiled = *as_runtime(type).extended;
  table_of(compiled).destroy(compiled, object);
}

Result<void> can_extend(const Type& base) {
  const ClassOperations& operations = class_operations_of(base);
  const bool fits = table_of(base).construct != nullptr && table_of(base).alignment <= alignof(std::max_align_t);
  if (runtime_of(base) != nullptr || (fits && (operations.dynamic == nullptr || operations.extension != nullptr))) {
    return {};
  }
  return Error(ErrorCode::bad_class,
               concat("the compiled class ", base.name(), " cannot be extended at run time: ",
                      operations.abstract ? "it is abstract"
                                          : "it needs a public default constructor and a virtual destructor, and must "
                                            "be neither final nor over-aligned"));
}

/// Gives the size of what comes before the class's own members.
std::size_t inherit(RuntimeType& type, ClassOperations& operations, const Type& base) {
  const ClassOperations& inherited = class_operations_of(base);
  const RuntimeType* runtime = runtime_of(base);
  operations.dynamic = inherited.dynamic;
  type.table().alignment = table_of(base).alignment;
  if (inherited.extension == nullptr) return table_of(base).size;
  type.extended = runtime != nullptr ? runtime->extended : &base;
  type.table().construct = &construct_extended;
  type.table().destroy = &destroy_extended;
  operations.extension = inherited.extension;
  operations.share = inherited.share;
  return runtime != nullptr ? table_of(base).size : inherited.extension->size;
}

}  // namespace

RuntimeType& RuntimeTypes::declare_class(std::string name) {
  RuntimeType& type = add(name, Form::record, 1, 1, nullptr);
  type.info->name = std::move(name);
  return type;
}

Result<std::shared_ptr<ClassInfo>> RuntimeTypes::lay_out(RuntimeType& type, const Type* base, ClassSketch sketch,
                                                         bool abstract) {
  const auto operations = std::make_shared<ClassOperations>();
  operations->create = abstract ? nullptr : &create_runtime;
  operations->dispose = &delete_value;
  operations->abstract = abstract;
  Table& table = type.table();
  std::size_t end = 0;
  if (base != nullptr) {
    if (const Result<void> possible = can_extend(*base); !possible) return possible.error();
    end = inherit(type, *operations, *base);
    sketch.bases.push_back({base, [](void* object) { return object; }, false});
  } else if (sketch.polymorphic) {
    operations->dynamic = &dynamic_class;
    end = table.alignment = sizeof(void*);
  }
  for (FieldInfo& member : sketch.members) {
    const Table& inner = table_of(*member.type);
    end = aligned(end, inner.alignment);
    member.reach.offset = static_cast<std::ptrdiff_t>(end);
    end += inner.size;
    table.alignment = std::max(table.alignment, inner.alignment);
  }
  table.size = aligned(std::max<std::size_t>(end, 1), table.alignment);
  type.operations = operations;
  table.operations = operations.get();
  table.spelling = nullptr;
  sketch.type = &type;
  sketch.name = type.info->name;
  std::shared_ptr<ClassInfo> info = make_class_info(std::move(sketch));
  type.set_info(info);
  if (info->problem) return *info->problem;
  make_recipe(type);
  return info;
}

void RuntimeTypes::make_recipe(RuntimeType& type) {
  const ClassSketch& own = class_info(type).own;
  const Type* base = own.bases.empty() ? nullptr : own.bases.front().type;
  Recipe recipe;
  if (base != nullptr && runtime_of(*base) != nullptr) {
    recipe = as_runtime(*base).recipe;
  } else if (type.extended != nullptr) {
    recipe.movable = false;
  } else if (base != nullptr) {
    recipe.add(0, *base);
  }
  if (class_operations_of(type).dynamic == &dynamic_class) {
    const Type* address = &type;
    std::erase_if(recipe.patches, [](const Recipe::Patch& patch) { return patch.offset == 0; });
    recipe.patch(0, sizeof(void*), &address);
  }
  for (const FieldInfo& member : own.members) recipe.add(static_cast<std::size_t>(member.reach.offset), *member.type);
  type.recipe = std::move(recipe);
}

}  // namespace waybill::detail
