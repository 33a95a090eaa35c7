foreach(end server client)
  add_executable(example_simulator_${end} ${end}.cpp)
  waybill_configure(example_simulator_${end})
  waybill_skip_optimising(example_simulator_${end})
  target_link_libraries(example_simulator_${end} PRIVATE waybill::waybill)
endforeach()

# The client may start first: its calls wait for the server.
if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME Example.simulator COMMAND sh -c "\"$0\" unix-listen:socket & \"$1\" unix:socket && wait $! || { kill $!; exit 1; }"
    $<TARGET_FILE:example_simulator_server> $<TARGET_FILE:example_simulator_client>)
  set_tests_properties(Example.simulator PROPERTIES TIMEOUT 120 LABELS examples)
endif()
