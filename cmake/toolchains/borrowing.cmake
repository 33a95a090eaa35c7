# For a compiler with a C library of its own. Nothing built for this machine may be found, and the files in packages/
# stand in for the libraries that need no such build.
list(APPEND CMAKE_FIND_ROOT_PATH ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_PREFIX_PATH ${CMAKE_CURRENT_LIST_DIR}/packages)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_DISABLE_FIND_PACKAGE_OpenSSL ON)

# Defines `target` as a header-only library of this machine. It is reached through a folder that holds only a link to
# it, because /usr/include would bring the system's headers too.
function(waybill_borrow_headers target pattern)
  if(TARGET ${target})
    return()
  endif()
  file(GLOB found LIST_DIRECTORIES ON ${pattern})
  if(NOT found)
    message(FATAL_ERROR "${target} needs ${pattern}. ./dev installs it.")
  endif()
  list(GET found -1 headers)
  cmake_path(GET headers FILENAME name)
  set(links ${CMAKE_BINARY_DIR}/borrowed)
  file(MAKE_DIRECTORY ${links})
  file(CREATE_LINK ${headers} ${links}/${name} SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${links})
endfunction()
