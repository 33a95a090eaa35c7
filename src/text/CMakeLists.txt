target_sources(waybill_json PRIVATE
  base64.cpp bytes.cpp date_reader.cpp encoding.cpp file_names.cpp name_index.cpp names.cpp quantities.cpp text.cpp
  time_span_text.cpp time_text.cpp utf8.cpp)
add_subdirectory(numbers)
