target_sources(waybill_json PRIVATE guid.cpp text.cpp time.cpp)
