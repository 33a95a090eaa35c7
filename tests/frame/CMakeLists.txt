waybill_add_test(frame SOURCES frame_test.cpp auto_test.cpp LIBRARIES waybill::waybill)
