target_sources(waybill_json PRIVATE
  class_info.cpp family.cpp info.cpp instances.cpp registry.cpp sketch.cpp spelling.cpp type.cpp)
