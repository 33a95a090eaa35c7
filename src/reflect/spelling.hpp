// Names, taken from the function signatures that compilers print.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace waybill::detail {

/// The type in the signature of `type_spelling<T>`, without the standard containers' default arguments.
std::string spelled_type(std::string_view signature);

/// Without namespaces or enclosing scopes, and the same on every compiler: `Box<string,int>`.
std::string unqualified(std::string_view name);

/// The values in the signature of `values_spelling<V...>`: an enumerator's name, or nothing for a value with none.
std::vector<std::string_view> spelled_enumerators(std::string_view signature);

}  // namespace waybill::detail
