target_sources(waybill PRIVATE
  advice.cpp builtin.cpp deframer.cpp header_guess.cpp recogniser.cpp rules.cpp)
