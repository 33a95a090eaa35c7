cmake_minimum_required(VERSION 3.22)
project(waybill VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "C++ objects to JSON and back by reflection, delivered to other programs")

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests, examples and benchmarks" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
endif()
option(WAYBILL_LINKS "Build links and the command line, which need Boost" ON)
option(WAYBILL_WERROR "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
include(WaybillTargets)

add_subdirectory(src)

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
