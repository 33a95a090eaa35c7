target_sources(waybill PRIVATE address.cpp event_loop.cpp options.cpp schemes.cpp sockets.cpp)
