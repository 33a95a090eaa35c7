find_package(Boost 1.81 CONFIG REQUIRED)
add_subdirectory(${PROJECT_SOURCE_DIR}/web ${PROJECT_BINARY_DIR}/web)

add_library(waybill_inspect OBJECT
  capture.cpp entry.cpp forms.cpp http_server.cpp inspect.cpp json_text.cpp link_feed.cpp page.cpp player.cpp
  playhead.cpp reports.cpp roster.cpp sending.cpp site.cpp)
waybill_configure(waybill_inspect)
waybill_link_internals(waybill_inspect waybill::waybill Boost::headers)
target_include_directories(waybill_inspect PUBLIC ${PROJECT_SOURCE_DIR}/cli)
# Asio must be configured as it is in the library.
target_compile_definitions(waybill_inspect PRIVATE $<TARGET_PROPERTY:waybill,COMPILE_DEFINITIONS>)
target_compile_options(waybill_inspect PRIVATE $<FILTER:$<TARGET_PROPERTY:waybill,COMPILE_OPTIONS>,INCLUDE,tsan>)
# A browser asks at most some fifty times a second, so optimising Beast would only lengthen the build.
set_source_files_properties(http_server.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)

waybill_join_sources(waybill_inspect APART "/(http_server|page)\\.cpp")
target_link_libraries(waybill_cli PRIVATE waybill_inspect)

if(TARGET inspector_page)
  add_dependencies(waybill_inspect inspector_page)
  target_include_directories(waybill_inspect PRIVATE ${PROJECT_BINARY_DIR}/web)
  set_source_files_properties(page.cpp PROPERTIES
    COMPILE_DEFINITIONS WAYBILL_HAS_PAGE OBJECT_DEPENDS ${PROJECT_BINARY_DIR}/web/page.html.inc)
endif()
