// What the suite of promises needs to know about a transport. The list of them is in transports.cpp.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

namespace waybill::test {

/// Exceptions to the promises, as docs/links.md states them.
enum Lacks : unsigned {
  nothing = 0,
  connections = 1,    ///< One end does not see the other come and go.
  back_pressure = 2,  ///< A receiver that does not keep up loses messages, and does not slow the sender.
  listener = 4,       ///< The two ends are alike: neither reconnects, and each message goes to all.
};

/// What is to replace `{NAME}` in an address. `{dir}`, `{name}` and `{port}` are there already.
using Blanks = std::map<std::string, std::string>;

struct TransportKit {
  std::string name;
  std::string listen;
  std::string connect;
  unsigned lacks = nothing;
  std::size_t largest = std::size_t{10} << 20;  ///< The largest message to try.
  /// Starts what the transport needs, and gives what keeps that alive. Null skips the test.
  std::function<std::shared_ptr<void>(Blanks& blanks)> prepare{};
};

inline void PrintTo(const TransportKit& kit, std::ostream* out) { *out << kit.name; }

std::vector<TransportKit> every_transport();

}  // namespace waybill::test
