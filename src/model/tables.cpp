#include "model/tables.hpp"

#include "text/text.hpp"

namespace waybill::model {
namespace {

/// Lets a table's operation call `function(key, element)`: pass this and `&function`.
template <class Function>
detail::Visit visitor_for(const Function& /*function*/) noexcept {
  return [](void* state, const void* key, const void* element) -> bool {
    return (*static_cast<Function*>(state))(const_cast<void*>(key), const_cast<void*>(element));
  };
}

}  // namespace

std::optional<detail::Run> run_of(Reference list) {
  const detail::Table& table = table_of(*list.type);
  if (table.form == Form::tuple) return std::nullopt;
  if (table.form == Form::fixed_array) return detail::Run{list.address, table.size / table_of(*table.element).size};
  const auto& operations = operations_of<detail::ListOperations>(*list.type);
  return operations.run != nullptr ? std::optional(operations.run(*list.type, list.address)) : std::nullopt;
}

std::size_t element_count(Reference list) {
  if (const std::optional<detail::Run> run = run_of(list)) return run->count;
  if (form_of(*list.type) == Form::tuple) return operations_of<detail::TupleOperations>(*list.type).count;
  return operations_of<detail::ListOperations>(*list.type).size(list.address);
}

bool each_element(Reference list, FunctionRef<bool(Reference)> visit) {
  const Type* element = table_of(*list.type).element;
  if (const std::optional<detail::Run> run = run_of(list)) {
    char* next = static_cast<char*>(const_cast<void*>(run->first));
    for (std::size_t i = 0; i < run->count; ++i, next += table_of(*element).size) {
      if (!visit({element, next})) return false;
    }
    return true;
  }
  if (form_of(*list.type) == Form::tuple) {
    const auto& tuple = operations_of<detail::TupleOperations>(*list.type);
    for (std::size_t i = 0; i < tuple.count; ++i) {
      if (!visit({tuple.types[i], tuple.get(list.address, i)})) return false;
    }
    return true;
  }
  auto one = [&](void*, void* address) { return visit({element, address}); };
  return operations_of<detail::ListOperations>(*list.type).each(*list.type, list.address, visitor_for(one), &one);
}

bool each_entry(Reference map, FunctionRef<bool(Reference, Reference)> visit) {
  const auto& operations = operations_of<detail::MapOperations>(*map.type);
  auto one = [&](void* key, void* element) { return visit({operations.key, key}, {&element_of(*map.type), element}); };
  return operations.each(*map.type, map.address, visitor_for(one), &one);
}

Result<bool> with_converted(Reference value, FunctionRef<bool(Reference)> use) {
  std::optional<Error> refusal;
  auto take = [&](void* error, void* converted) {
    if (error != nullptr) refusal = *static_cast<const Error*>(error);
    return error == nullptr && use({&element_of(*value.type), converted});
  };
  const bool answer =
      operations_of<detail::ConverterOperations>(*value.type).to(*value.type, value.address, visitor_for(take), &take);
  return refusal ? Result<bool>(*refusal) : answer;
}

Result<void> convert(Reference value, void* as, bool fresh, bool from_object) {
  const auto& operations = operations_of<detail::ConverterOperations>(*value.type);
  if (operations.from == nullptr) {
    return Error(ErrorCode::bad_class,
                 concat("a ", value.type->name(),
                        " can only be written; read a type that owns its data, or give its Converter a from"));
  }
  if (fresh && operations.subject != detail::Subject::value) return detail::cannot_construct(*value.type);
  Result<void> outcome;
  auto refuse = [&](void*, void* error) { return outcome = *static_cast<const Error*>(error), false; };
  (from_object ? operations.from_object : operations.from)(*value.type, as, value.address, fresh, visitor_for(refuse),
                                                           &refuse);
  return outcome;
}

const void* fill_cache(const Type& type, std::atomic<const void*>& slot,
                       FunctionRef<std::shared_ptr<const void>()> make) {
  const std::scoped_lock lock(detail::reflection().lock);
  if (slot.load() == nullptr) {
    std::shared_ptr<const void> made = make();
    slot.store(detail::info_of(type).kept.emplace_back(std::move(made)).get());
  }
  return slot.load();
}

}  // namespace waybill::model
