target_sources(waybill_json PRIVATE
  decode.cpp decode_containers.cpp decode_fields.cpp decode_keys.cpp decode_objects.cpp decode_pointers.cpp
  decode_scalars.cpp decode_variants.cpp decode_versions.cpp defaults.cpp encode_classes.cpp encode_containers.cpp
  encode_pointers.cpp encode_scalars.cpp fields.cpp graph.cpp number_text.cpp plan.cpp reading.cpp spellings.cpp
  targets.cpp ticks.cpp variants.cpp writing.cpp)
target_sources(waybill_json PRIVATE color_text.cpp decode_unreal.cpp struct_text.cpp)
target_sources(waybill_json PRIVATE encode_present.cpp)
target_sources(waybill_json PRIVATE decode_quick.cpp encode_quick.cpp quick_strings.cpp stencil.cpp step.cpp)
