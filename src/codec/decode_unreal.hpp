// Reads Unreal's other ways of writing an object.
#pragma once

#include "codec/decoder.hpp"

namespace waybill::codec {

/// Reads a struct from a value that is not a JSON object, or says why that cannot be done.
const char* read_struct_text(Decoder& decoder, const char* at, const Type& type, void* object);

/// The string after `_ClassName` in the object at `open`, wherever the key is: a tool that sorts keys moves it from
/// the front. Null if there is none. A fault in the object is left for the reading of it to find.
const char* find_class_name(json::Reader& reader, const char* open);

}  // namespace waybill::codec
