target_sources(waybill PRIVATE endpoint.cpp)
