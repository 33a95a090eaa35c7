# They join the tests of links, whose table of transports they use.
target_sources(link_test PRIVATE calls_test.cpp json_rpc_test.cpp streams_test.cpp)
target_compile_definitions(link_test PRIVATE WAYBILL_RPC_PEER="${CMAKE_CURRENT_BINARY_DIR}/peer")
waybill_join_sources(link_test)

# A test installs the peer's package beside this copy.
foreach(file exchange.js package.json package-lock.json peer.js)
  configure_file(peer/${file} peer/${file} COPYONLY)
endforeach()
