target_sources(waybill_json PRIVATE
  buffer.cpp compression.cpp error.cpp files.cpp hash.cpp packed_files.cpp path.cpp shared_state.cpp)
if(WIN32)
  target_sources(waybill_json PRIVATE files_windows.cpp modules_windows.cpp)
else()
  target_sources(waybill_json PRIVATE files_posix.cpp)
endif()

# Makes the option WAYBILL_<NAME>, which is on where the library is found.
function(waybill_add_compression name header library package purpose)
  find_path(WAYBILL_${name}_INCLUDE_DIR ${header})
  find_library(WAYBILL_${name}_LIBRARY NAMES ${library})
  set(found OFF)
  if(WAYBILL_${name}_INCLUDE_DIR AND WAYBILL_${name}_LIBRARY)
    set(found ON)
  endif()
  option(WAYBILL_${name} "${purpose}" ${found})
  if(NOT WAYBILL_${name})
    return()
  elseif(NOT found)
    message(FATAL_ERROR "${header} or its library was not found. Install ${package}, or configure with -DWAYBILL_${name}=OFF")
  endif()
  target_include_directories(waybill_json SYSTEM PRIVATE ${WAYBILL_${name}_INCLUDE_DIR})
  target_link_libraries(waybill_json PRIVATE ${WAYBILL_${name}_LIBRARY})
  set_property(GLOBAL APPEND PROPERTY WAYBILL_COMPRESSION_LIBRARIES ${WAYBILL_${name}_LIBRARY})
  set_property(GLOBAL APPEND PROPERTY WAYBILL_COMPRESSION_PACKAGES ${package})
  # A shared build compiles the file again, in the top folder.
  set_property(SOURCE ${CMAKE_CURRENT_SOURCE_DIR}/compression.cpp DIRECTORY ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src
    APPEND PROPERTY COMPILE_DEFINITIONS WAYBILL_HAS_${name})
endfunction()

waybill_add_compression(ZLIB zlib.h "z;zlib" zlib1g-dev "Read and write files named .gz")
waybill_add_compression(ZSTD zstd.h zstd libzstd-dev "Read and write files named .zst, and MCAP's zstd chunks")
waybill_add_compression(LZ4 lz4frame.h lz4 liblz4-dev "Read MCAP's LZ4 chunks")
