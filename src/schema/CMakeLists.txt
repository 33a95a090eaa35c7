target_sources(waybill_json PRIVATE
  builder.cpp checks.cpp define_defaults.cpp define_types.cpp document.cpp keywords.cpp loading.cpp naming.cpp read_choices.cpp
  read_classes.cpp read_members.cpp read_shapes.cpp settle.cpp survey.cpp validator.cpp)
