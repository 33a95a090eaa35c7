target_sources(waybill_json PRIVATE buffer.cpp error.cpp text.cpp utf8.cpp)
