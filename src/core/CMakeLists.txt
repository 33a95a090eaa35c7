target_sources(waybill_json PRIVATE
  buffer.cpp error.cpp hash.cpp name_index.cpp names.cpp path.cpp shared_state.cpp text.cpp utf8.cpp)
target_sources(waybill_json PRIVATE
  base64.cpp date_reader.cpp encoding.cpp files.cpp time_span_text.cpp time_text.cpp)
if(WIN32)
  target_sources(waybill_json PRIVATE files_windows.cpp modules_windows.cpp)
else()
  target_sources(waybill_json PRIVATE files_posix.cpp)
endif()
