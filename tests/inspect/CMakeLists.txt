# The tests are in web/test. They drive the real program, with Node as its peer.
if(NOT TARGET inspector_tests OR NOT TARGET waybill_cli OR CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(name documents server browser)
  add_test(NAME Inspector.${name}
    COMMAND ${CMAKE_COMMAND} -E env WAYBILL=$<TARGET_FILE:waybill_cli>
      ${WAYBILL_NODE} --enable-source-maps ${PROJECT_BINARY_DIR}/web/test/${name}.test.js)
  set_tests_properties(Inspector.${name} PROPERTIES TIMEOUT 600 LABELS inspect)
endforeach()
