find_package(Threads REQUIRED)

waybill_add_library(waybill_json json)
target_link_libraries(waybill_json PUBLIC Threads::Threads)
add_subdirectory(core)
