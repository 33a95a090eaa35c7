# Each source here is a whole program that checks its own results, and runs as a test.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  waybill_library_for(${source} library)
  if(TARGET ${library})
    add_executable(example_${name} ${source})
    waybill_configure(example_${name})
    waybill_skip_optimising(example_${name})
    target_link_libraries(example_${name} PRIVATE ${library})
    add_test(NAME Example.${name} COMMAND example_${name})
    set_tests_properties(Example.${name} PROPERTIES TIMEOUT 120 LABELS examples)
  endif()
endforeach()

# It needs three NATS nodes, so `./dev cluster` runs it and ctest does not.
if(WAYBILL_NATS)
  add_executable(example_cluster EXCLUDE_FROM_ALL cluster/cluster.cpp)
  waybill_configure(example_cluster)
  target_link_libraries(example_cluster PRIVATE waybill::waybill)
endif()

add_subdirectory(scene)
