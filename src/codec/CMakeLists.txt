target_sources(waybill_json PRIVATE
  color_text.cpp decode.cpp decode_containers.cpp decode_fields.cpp decode_keys.cpp decode_null.cpp decode_objects.cpp
  decode_pointers.cpp decode_quick.cpp decode_scalars.cpp decode_unreal.cpp decode_variants.cpp decode_versions.cpp
  defaults.cpp encode_classes.cpp encode_containers.cpp encode_pointers.cpp encode_present.cpp encode_quick.cpp
  encode_scalars.cpp fields.cpp graph.cpp number_text.cpp plan.cpp quick_strings.cpp reading.cpp spellings.cpp
  stencil.cpp step.cpp struct_text.cpp targets.cpp ticks.cpp units.cpp variants.cpp writing.cpp)
