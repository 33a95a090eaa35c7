target_sources(waybill PRIVATE core.cpp driver.cpp format.cpp link.cpp peer_line.cpp settings.cpp)

target_sources(waybill PRIVATE
  receive/backlog.cpp receive/decoded_message.cpp receive/dispatcher.cpp receive/handler_table.cpp receive/inbox.cpp
  receive/latest.cpp receive/message_router.cpp receive/receivers.cpp receive/reporter.cpp receive/routes.cpp
  receive/route_cache.cpp receive/turns.cpp receive/unclaimed.cpp)

target_sources(waybill PRIVATE send/outbox.cpp send/sender.cpp send/sender_queueing.cpp send/subscriptions.cpp)
