if(WAYBILL_INSTALL AND NOT CMAKE_CROSSCOMPILING AND NOT MSVC)
  add_test(NAME Package.OutsideProgramsBuildWithFindPackageAndPkgConfig
    COMMAND ${CMAKE_COMMAND} -E env CXX=${CMAKE_CXX_COMPILER} "CXXFLAGS=${CMAKE_CXX_FLAGS}" CMAKE=${CMAKE_COMMAND}
      "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
      bash ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
  set_tests_properties(Package.OutsideProgramsBuildWithFindPackageAndPkgConfig PROPERTIES TIMEOUT 600 LABELS package)
endif()

# Never built here. It tells clang-tidy how these sources are compiled.
add_library(package_consumers OBJECT EXCLUDE_FROM_ALL consumer/saving.cpp consumer/sending.cpp)
waybill_configure(package_consumers)
target_link_libraries(package_consumers PRIVATE waybill::json)
