#pragma once

#include <waybill/reflect/detail/table.hpp>

namespace waybill::codec {

/// Lets a table's operation call `function(key, element)`: pass this and `&function`.
template <class Function>
detail::Visit visit_with(const Function& /*function*/) noexcept {
  return [](void* state, const void* key, const void* element) -> bool {
    return (*static_cast<Function*>(state))(key, element);
  };
}

}  // namespace waybill::codec
