find_package(GTest REQUIRED)
include(GoogleTest)

set(WAYBILL_DATA_DIR "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH "Outside test files. Tests skip without them")

# waybill_add_test(NAME SOURCES file... LIBRARIES target...) makes the GoogleTest program NAME_test.
# It may include the library's private headers.
function(waybill_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${arg_SOURCES})
  waybill_configure(${name}_test)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  target_compile_definitions(${name}_test PRIVATE WAYBILL_DATA_DIR="${WAYBILL_DATA_DIR}")
  # Tests spend their time compiling, not running, and the code under test is in the library.
  if(NOT MSVC)
    target_compile_options(${name}_test PRIVATE -O0)
  endif()
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 120 LABELS ${name})
endfunction()

add_subdirectory(core)
