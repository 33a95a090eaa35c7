target_sources(waybill_json PRIVATE get.cpp members.cpp storage.cpp value.cpp)
