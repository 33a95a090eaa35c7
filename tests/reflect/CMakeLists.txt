function(waybill_add_part target)
  waybill_configure(${target})
  waybill_skip_optimising(${target})
  target_link_libraries(${target} PRIVATE waybill::json)
endfunction()

waybill_add_test(reflect SOURCES classes_test.cpp LIBRARIES waybill::json)
if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  return()
endif()

add_library(gripper STATIC libraries/gripper.cpp)
add_library(drill SHARED libraries/drill.cpp)
add_library(saw MODULE libraries/saw.cpp)
set_target_properties(drill saw PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(saw PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
add_executable(bare bare.cpp)
foreach(target gripper drill saw bare)
  waybill_add_part(${target})
endforeach()

target_sources(reflect_test PRIVATE registry_test.cpp)
target_link_libraries(reflect_test PRIVATE gripper drill ${CMAKE_DL_LIBS})
set_source_files_properties(registry_test.cpp PROPERTIES COMPILE_DEFINITIONS SAW_PLUGIN="$<TARGET_FILE:saw>")
add_dependencies(reflect_test saw)
# In a shared build this program holds its own copy of the library, whose registry the others must find.
target_link_options(reflect_test PRIVATE "LINKER:--export-dynamic-symbol=waybill_shared_state_1")

# Such code has no RTTI for UBSan to check either.
foreach(target gripper bare)
  target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti -fno-sanitize=vptr)
endforeach()
target_link_libraries(bare PRIVATE gripper)
add_test(NAME Classes.WorkWithoutExceptionsOrRtti COMMAND bare)

add_test(NAME Classes.ThatCannotWorkFailToCompileWithOneMessage
  COMMAND ${WAYBILL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/refused.py
    ${CMAKE_CXX_COMPILER} ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/refused.cpp.in)
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES TIMEOUT 180 LABELS classes)

# `./dev test-cxx26` compiles this itself. The target tells clang-tidy how.
add_executable(reflected EXCLUDE_FROM_ALL reflected.cpp)
waybill_configure(reflected)
target_link_libraries(reflected PRIVATE waybill::json)
