// Reads Unreal's other ways of writing an object.
#pragma once

#include "codec/decoder.hpp"

namespace waybill::codec {

/// Reads a struct from a value that is not a JSON object, or says why that cannot be done.
const char* read_struct_text(Decoder& decoder, const char* at, const Type& type, void* object);

/// Sets `name` to the string after `_ClassName` in the object at `open`, wherever the key is: a tool that sorts keys
/// moves it from the front. False on a fault, which each nested object would otherwise search its way to again.
/// `type` is set to the string after any `Type` that is passed on the way.
bool find_class_name(json::Reader& reader, const char* open, const char*& name, const char*& type);

}  // namespace waybill::codec
