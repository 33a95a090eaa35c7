target_sources(waybill_json PRIVATE engine_types.cpp guid.cpp names.cpp text.cpp time.cpp
  headers/constructors.cpp headers/defaults.cpp headers/engine_structs.cpp headers/engine_values.cpp
  headers/expressions.cpp headers/project.cpp headers/scanner.cpp headers/sources.cpp headers/to_schema.cpp
  headers/tokens.cpp)
