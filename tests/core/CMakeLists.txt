waybill_add_test(core SOURCES result_test.cpp text_test.cpp LIBRARIES waybill::json)
