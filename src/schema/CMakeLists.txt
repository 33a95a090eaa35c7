target_sources(waybill_json PRIVATE
  document.cpp keywords.cpp naming.cpp survey.cpp
  describe/describe_classes.cpp describe/describe_types.cpp
  generate/cpp_classes.cpp generate/cpp_header.cpp generate/cpp_text.cpp generate/cpp_types.cpp
  infer/infer_samples.cpp infer/infer_schema.cpp
  load/builder.cpp load/define_defaults.cpp load/define_types.cpp load/loading.cpp load/read_choices.cpp
  load/read_classes.cpp load/read_members.cpp load/read_shapes.cpp load/settle.cpp
  validate/checks.cpp validate/validator.cpp)
