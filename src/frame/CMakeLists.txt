target_sources(waybill PRIVATE
  advice.cpp builtin.cpp deframer.cpp header_guess.cpp json_scan.cpp recogniser.cpp rules.cpp)
