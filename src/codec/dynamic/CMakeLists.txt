target_sources(waybill_json PRIVATE any_ref.cpp json_text.cpp owned_values.cpp)
