# Builds the page, and its tests, in the build folder.
option(WAYBILL_INSPECTOR "Build the inspector's page wherever Node and npm are found" ON)
find_program(WAYBILL_NODE NAMES node nodejs)
find_program(WAYBILL_NPM NAMES npm.cmd npm)
if(NOT WAYBILL_INSPECTOR)
  return()
elseif(NOT WAYBILL_NODE OR NOT WAYBILL_NPM)
  message(NOTICE "Node or npm was not found, so this build of waybill has no inspector.")
  return()
endif()

foreach(file package.json package-lock.json build.js)
  configure_file(${file} ${file} COPYONLY)
endforeach()
if(NOT (PROJECT_IS_TOP_LEVEL AND BUILD_TESTING))
  set(omit --omit=dev)
endif()
set(built ${CMAKE_CURRENT_BINARY_DIR})

add_custom_command(OUTPUT packages.stamp
  COMMAND ${WAYBILL_NPM} ci ${omit} --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch packages.stamp
  DEPENDS ${built}/package-lock.json
  COMMENT "Fetching the inspector's npm packages (-DWAYBILL_INSPECTOR=OFF builds without them)" VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
add_custom_command(OUTPUT page.html page.html.inc
  COMMAND ${WAYBILL_NODE} build.js page ${CMAKE_CURRENT_SOURCE_DIR} page.html
  DEPENDS packages.stamp ${built}/build.js ${sources} VERBATIM)
add_custom_target(inspector_page DEPENDS page.html.inc)

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  file(GLOB tests CONFIGURE_DEPENDS test/*)
  add_custom_command(OUTPUT tests.stamp
    COMMAND ${WAYBILL_NODE} build.js tests ${CMAKE_CURRENT_SOURCE_DIR} test
    COMMAND ${CMAKE_COMMAND} -E touch tests.stamp
    DEPENDS ${built}/build.js ${built}/page.html ${tests} VERBATIM)
  add_custom_target(inspector_tests ALL DEPENDS tests.stamp)
  add_dependencies(inspector_tests inspector_page)
endif()
