target_sources(waybill_json PRIVATE files.cpp step.cpp)
add_subdirectory(cbor)
add_subdirectory(dynamic)
add_subdirectory(json)
