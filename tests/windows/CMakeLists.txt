add_executable(slot_peer slot_peer.cpp)
waybill_configure(slot_peer)
target_link_options(slot_peer PRIVATE $<$<BOOL:${MINGW}>:-municode>)

waybill_add_test(windows SOURCES program_test.cpp system_test.cpp LIBRARIES waybill::waybill raw_socket)
target_compile_definitions(windows_test PRIVATE
  WAYBILL_PROGRAM="$<TARGET_FILE:waybill_cli>" WAYBILL_SLOT_PEER="$<TARGET_FILE:slot_peer>"
  WAYBILL_HAS_PAGE=$<TARGET_EXISTS:inspector_page>)
add_dependencies(windows_test waybill_cli slot_peer)
