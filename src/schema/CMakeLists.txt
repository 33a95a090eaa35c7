target_sources(waybill_json PRIVATE
  builder.cpp checks.cpp cpp_classes.cpp cpp_header.cpp cpp_text.cpp cpp_types.cpp define_defaults.cpp define_types.cpp
  describe_classes.cpp describe_types.cpp document.cpp infer_samples.cpp infer_schema.cpp keywords.cpp loading.cpp
  naming.cpp read_choices.cpp read_classes.cpp read_members.cpp read_shapes.cpp settle.cpp survey.cpp validator.cpp)
