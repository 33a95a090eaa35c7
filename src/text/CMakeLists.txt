target_sources(waybill_json PRIVATE
  base64.cpp bytes.cpp date_reader.cpp encoding.cpp file_names.cpp name_index.cpp names.cpp quantities.cpp text.cpp
  time_span_text.cpp time_text.cpp utf8.cpp)
add_subdirectory(numbers)
add_subdirectory(json)

# It is headers only. Its releases spell the variable in two ways.
find_package(RapidJSON CONFIG REQUIRED)
target_include_directories(waybill_json SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS} ${RapidJSON_INCLUDE_DIRS})
set_property(GLOBAL APPEND PROPERTY WAYBILL_HELPER_INCLUDES ${RAPIDJSON_INCLUDE_DIRS} ${RapidJSON_INCLUDE_DIRS})
