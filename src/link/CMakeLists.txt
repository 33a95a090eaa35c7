target_sources(waybill PRIVATE
  core.cpp dispatcher.cpp dispatcher_turns.cpp driver.cpp handler_wait.cpp inbox.cpp link.cpp outbox.cpp
  parcel.cpp peer_line.cpp router.cpp sender.cpp sender_queueing.cpp settings.cpp sorter.cpp takers.cpp)
