waybill_add_test(core SOURCES result_test.cpp text_test.cpp text_forms_test.cpp files_test.cpp input_test.cpp
  LIBRARIES waybill::json)
