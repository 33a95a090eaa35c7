find_package(FastFloat REQUIRED)
find_package(dragonbox REQUIRED)
set(number_libraries waybill::json FastFloat::fast_float dragonbox::dragonbox)

waybill_add_test(number SOURCES number_test.cpp LIBRARIES ${number_libraries})

add_executable(prove_numbers EXCLUDE_FROM_ALL prove_numbers.cpp)
waybill_configure(prove_numbers)
target_include_directories(prove_numbers PRIVATE ${PROJECT_SOURCE_DIR}/tests)
waybill_link_internals(prove_numbers ${number_libraries})

waybill_add_test(json SOURCES text_test.cpp reading_test.cpp LIBRARIES waybill::json)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(json_test PRIVATE bounds_test.cpp)
endif()
