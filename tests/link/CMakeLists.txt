waybill_add_test(link SOURCES promises_test.cpp transports.cpp LIBRARIES waybill::waybill)
