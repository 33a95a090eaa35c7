waybill_add_test(unreal SOURCES forms_test.cpp files_test.cpp headers_test.cpp spellings_test.cpp LIBRARIES waybill::json)

if(NOT (WAYBILL_LINKS AND UNIX) OR CMAKE_CROSSCOMPILING)
  return()
endif()
set(environment WAYBILL=$<TARGET_FILE:waybill_cli> WAYBILL_DATA_DIR=${WAYBILL_DATA_DIR}
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli CXX=${CMAKE_CXX_COMPILER})
add_test(NAME Unreal.commands COMMAND ${WAYBILL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/commands_test.py)
set_tests_properties(Unreal.commands PROPERTIES TIMEOUT 240 LABELS cli ENVIRONMENT "${environment}")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_test(NAME Unreal.plugin COMMAND ${WAYBILL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/plugin_test.py)
  set_tests_properties(Unreal.plugin PROPERTIES TIMEOUT 240 LABELS cli ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endif()
