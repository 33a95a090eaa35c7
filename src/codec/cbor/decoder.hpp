// The fast paths of reading CBOR: values and objects as we write them. The rest goes to the model's general path.
#pragma once

#include <string_view>

#include "model/tables.hpp"

namespace waybill::cbor {

/// The Body of an envelope that starts as ours do, and its Type, which may not be UTF-8. Otherwise null.
const char* find_body(const char* at, const char* end, std::string_view& name) noexcept;

/// The first try for a fresh object of a class of scalars, with or without an envelope. If it fails, the general path
/// can start again on the same object.
bool read_as_written(std::string_view bytes, detail::Reference object, std::size_t max_depth);

}  // namespace waybill::cbor
