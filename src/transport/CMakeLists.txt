target_sources(waybill PRIVATE
  address.cpp connection.cpp event_loop.cpp loop.cpp options.cpp schemes.cpp sockets.cpp tcp.cpp threads.cpp udp.cpp
  unix.cpp shm/region.cpp shm/ring.cpp shm/shm.cpp)

target_sources(waybill PRIVATE
  conduit.cpp log/record.cpp log/replay.cpp log/tap.cpp slot/slot.cpp
  slot/region_$<IF:$<BOOL:${WIN32}>,windows,posix>.cpp tls/tls.cpp ws/settings.cpp ws/ws.cpp)

target_sources(waybill PRIVATE segments/session.cpp segments/sizes.cpp)
set_source_files_properties(segments/sizes.cpp TARGET_DIRECTORY waybill PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

find_package(OpenSSL 3.0 QUIET)
option(WAYBILL_TLS "Build the tls and wss transports, which need OpenSSL 3" ${OPENSSL_FOUND})
if(WAYBILL_TLS)
  find_package(OpenSSL 3.0 REQUIRED)
  target_link_libraries(waybill PRIVATE OpenSSL::SSL OpenSSL::Crypto)
  target_sources(waybill PRIVATE tls/openssl.cpp tls/openssl_pipe.cpp)
else()
  target_sources(waybill PRIVATE tls/absent.cpp)
endif()

find_path(WAYBILL_NATS_INCLUDE_DIR nats/nats.h)
find_library(WAYBILL_NATS_LIBRARY nats)
set(nats_found OFF)
if(WAYBILL_NATS_INCLUDE_DIR AND WAYBILL_NATS_LIBRARY)
  set(nats_found ON)
endif()
option(WAYBILL_NATS "Build the nats transport, which needs the NATS C client 3.4" ${nats_found})
if(WAYBILL_NATS AND NOT nats_found)
  message(FATAL_ERROR "The NATS C client was not found. Install libnats-dev, or configure with -DWAYBILL_NATS=OFF")
elseif(WAYBILL_NATS)
  target_include_directories(waybill SYSTEM PRIVATE ${WAYBILL_NATS_INCLUDE_DIR})
  target_link_libraries(waybill PRIVATE ${WAYBILL_NATS_LIBRARY})
  target_sources(waybill PRIVATE nats/api.cpp nats/client.cpp nats/dialer.cpp nats/jetstream.cpp nats/ledger.cpp
    nats/nats.cpp nats/plain.cpp nats/reply_inbox.cpp nats/session.cpp
    nats/settings.cpp nats/stream_admin.cpp nats/stream_reader.cpp)
else()
  target_sources(waybill PRIVATE nats/absent.cpp)
endif()

# GCC warns that TSan does not model the fences in Asio's callbacks. Nothing here is ordered by those alone.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  target_compile_options(waybill PRIVATE -Wno-tsan)
endif()
