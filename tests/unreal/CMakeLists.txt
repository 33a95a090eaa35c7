waybill_add_test(unreal SOURCES forms_test.cpp files_test.cpp headers_test.cpp LIBRARIES waybill::json)
