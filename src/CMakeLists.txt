find_package(Threads REQUIRED)

waybill_add_library(waybill_json json)
target_link_libraries(waybill_json PUBLIC Threads::Threads)
add_subdirectory(core)
add_subdirectory(json)

if(WAYBILL_LINKS)
  find_package(Boost 1.81 CONFIG REQUIRED)
  waybill_add_library(waybill waybill)
  target_link_libraries(waybill PUBLIC waybill::json PRIVATE $<BUILD_INTERFACE:Boost::headers>)
  target_compile_definitions(waybill PRIVATE BOOST_ASIO_NO_DEPRECATED BOOST_ASIO_DISABLE_CO_AWAIT
    BOOST_ASIO_DISABLE_VISIBILITY)
  if(WIN32)
    target_compile_definitions(waybill PRIVATE _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX)
    target_link_libraries(waybill PRIVATE ws2_32 mswsock)
  endif()
  add_subdirectory(transport)
endif()
