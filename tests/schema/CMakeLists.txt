waybill_add_test(schema SOURCES loading_test.cpp LIBRARIES waybill::json)
