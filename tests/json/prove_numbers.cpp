// The long proof of number conversion, cut into parts that can run side by side.
#include <cstdlib>
#include <iostream>
#include <vector>

#include "json/number_proof.hpp"

int main(int count, char** words) {
  const std::vector<std::string> arguments(words + 1, words + count);
  if (arguments.size() != 3 || (arguments[0] != "floats" && arguments[0] != "doubles")) {
    std::cerr << "usage: prove_numbers floats|doubles PART PARTS\n";
    return 2;
  }
  const std::uint64_t part = std::stoull(arguments[1]);
  const std::uint64_t parts = std::stoull(arguments[2]);
  const bool floats = arguments[0] == "floats";
  constexpr std::uint64_t samples = 75'000'000;
  const std::uint64_t total = floats ? std::uint64_t{1} << 32 : samples;
  const std::uint64_t first = total * part / parts;
  const std::uint64_t end = total * (part + 1) / parts;

  waybill::json::proof::Prover prover(part);
  prover.check_edges<double>();
  for (std::uint64_t i = first; i < end; ++i) {
    floats ? prover.check_number(std::bit_cast<float>(static_cast<std::uint32_t>(i))) : prover.check_sample();
  }
  if (!prover.fault().empty()) {
    std::cerr << "wrong: " << prover.fault() << '\n';
    return 1;
  }
  if (floats) {
    std::cout << "right: the floats among " << end - first << " bit patterns\n";
  } else {
    std::cout << "right: " << 4 * (end - first) << " doubles and " << 2 * (end - first) << " other texts\n";
  }
}
