waybill_add_test(value SOURCES value_test.cpp LIBRARIES waybill::json)
