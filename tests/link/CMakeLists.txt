add_library(raw_socket STATIC ../support/raw_socket.cpp)
waybill_configure(raw_socket)
target_include_directories(raw_socket PUBLIC ..)
if(WIN32)
  target_link_libraries(raw_socket PRIVATE ws2_32)
endif()

waybill_add_test(link SOURCES captures_test.cpp link_test.cpp objects_test.cpp promises_test.cpp relay.cpp tcp_test.cpp
  transports.cpp
  LIBRARIES waybill::waybill raw_socket)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(link_test PRIVATE system_test.cpp)
endif()
target_compile_definitions(link_test PRIVATE
  WAYBILL_HAS_TLS=$<BOOL:${WAYBILL_TLS}> WAYBILL_HAS_NATS=$<BOOL:${WAYBILL_NATS}>)
