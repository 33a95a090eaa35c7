target_sources(waybill_json PRIVATE
  base64.cpp date_reader.cpp encoding.cpp name_index.cpp names.cpp text.cpp time_span_text.cpp time_text.cpp utf8.cpp)
