set(sources log_test.cpp)
if(UNIX)
  list(APPEND sources web_test.cpp)
  if(WAYBILL_NATS)
    list(APPEND sources nats_test.cpp nats_jobs_test.cpp nats_servers_test.cpp nats_wire.cpp ../support/raw_socket.cpp)
  endif()
endif()
waybill_add_test(transport SOURCES ${sources} LIBRARIES waybill::waybill)
waybill_join_sources(transport_test)
target_compile_definitions(transport_test PRIVATE
  WAYBILL_PYTHON="${WAYBILL_PYTHON}"
  WAYBILL_PEERS="${CMAKE_CURRENT_SOURCE_DIR}/peers/"
  WAYBILL_NODE_PEER="${CMAKE_CURRENT_BINARY_DIR}/node_peer"
  WAYBILL_HAS_TLS=$<BOOL:${WAYBILL_TLS}>)

# A test installs the peer's packages beside this copy.
foreach(file nats_peer.mjs package.json package-lock.json)
  configure_file(peers/${file} node_peer/${file} COPYONLY)
endforeach()
