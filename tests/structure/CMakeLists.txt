add_test(NAME Structure.IncludesStayWithinTheLayers COMMAND ${WAYBILL_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/layers.py)
if(NOT MSVC)
  add_test(NAME Structure.PublicHeadersCompileAloneAndAfterHostileMacros
    COMMAND ${WAYBILL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/headers.py ${CMAKE_CXX_COMPILER})
endif()
if(BUILD_SHARED_LIBS AND WAYBILL_LINKS AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  add_test(NAME Structure.SharedLibrariesExportOnlyWhatIsDeclaredInPublic
    COMMAND ${WAYBILL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/exports.py
      ${CMAKE_NM} $<TARGET_FILE:waybill_json> $<TARGET_FILE:waybill>)
endif()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES TIMEOUT 600 LABELS structure)
