find_library(ZMQ_LIBRARY zmq)
if(ZMQ_LIBRARY)
  waybill_add_benchmark(delivery SOURCES bare.cpp calls.cpp links.cpp main.cpp processes.cpp simulator.cpp zeromq.cpp
    LIBRARIES waybill::waybill ${ZMQ_LIBRARY})
endif()
