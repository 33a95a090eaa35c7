target_sources(waybill PRIVATE
  address.cpp connection.cpp event_loop.cpp loop.cpp options.cpp schemes.cpp sockets.cpp tcp.cpp threads.cpp udp.cpp
  unix.cpp shm/region.cpp shm/ring.cpp shm/shm.cpp)
