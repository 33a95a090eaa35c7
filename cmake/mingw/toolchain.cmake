# Cross-builds for 64-bit Windows with Debian's MinGW, and runs what it built under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
# The programs then need no DLL but those of Windows.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

# Nothing built for Linux may be found. The files in packages/ stand in for the libraries that need no such build.
set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32 ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_PREFIX_PATH ${CMAKE_CURRENT_LIST_DIR}/packages)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_DISABLE_FIND_PACKAGE_PkgConfig ON)

# Defines `target` as a header-only library of this machine. It is reached through a folder that holds only a link to
# it, because /usr/include would bring the headers of Linux too.
function(waybill_borrow_headers target pattern)
  if(TARGET ${target})
    return()
  endif()
  file(GLOB found LIST_DIRECTORIES ON ${pattern})
  if(NOT found)
    message(FATAL_ERROR "${target} needs ${pattern}. ./dev windows installs it.")
  endif()
  list(GET found -1 headers)
  cmake_path(GET headers FILENAME name)
  set(links ${CMAKE_BINARY_DIR}/borrowed)
  file(MAKE_DIRECTORY ${links})
  file(CREATE_LINK ${headers} ${links}/${name} SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${links})
endfunction()
