if(WAYBILL_INSTALL AND NOT CMAKE_CROSSCOMPILING AND NOT MSVC)
  add_test(NAME Package.OutsideProgramsBuildWithFindPackageAndPkgConfig
    COMMAND ${CMAKE_COMMAND} -E env CXX=${CMAKE_CXX_COMPILER} "CXXFLAGS=${CMAKE_CXX_FLAGS}" CMAKE=${CMAKE_COMMAND}
      bash ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
  set_tests_properties(Package.OutsideProgramsBuildWithFindPackageAndPkgConfig PROPERTIES TIMEOUT 600 LABELS package)
endif()
