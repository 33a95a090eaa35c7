waybill_add_test(dynamic SOURCES dynamic_test.cpp LIBRARIES waybill::json)
