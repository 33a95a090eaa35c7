waybill_add_test(recording SOURCES recording_test.cpp LIBRARIES waybill::waybill)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_executable(measure_recordings EXCLUDE_FROM_ALL measure.cpp)
  waybill_configure(measure_recordings)
  target_link_libraries(measure_recordings PRIVATE waybill::waybill)
endif()
