target_sources(waybill_json PRIVATE
  layout.cpp locator.cpp reader.cpp reader_faults.cpp reader_strings.cpp value_reader.cpp value_writer.cpp writer.cpp)
