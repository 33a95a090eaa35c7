waybill_add_test(number SOURCES number_test.cpp LIBRARIES waybill::json)
