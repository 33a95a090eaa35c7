target_sources(waybill_json PRIVATE
  locator.cpp reader.cpp reader_faults.cpp reader_strings.cpp value_reader.cpp value_writer.cpp writer.cpp)
