// The classes of `--schema`: what the page makes forms from, and the reader that checks what they send.
#pragma once

#include <string>
#include <string_view>

#include "input/documents.hpp"
#include "inspect/reports.hpp"
#include "inspect/sending.hpp"

namespace waybill::inspect {

class Forms {
 public:
  /// The rules name a schema. `tag` is the address's.
  Forms(cli::DocumentRules rules, std::string tag);

  /// Loads the schema, and reports what is wrong with it.
  cli::Exit prepare() { return documents_.prepare(); }
  /// The page gets the library's description of the classes that it loaded, and so need know only that one dialect.
  Result<void> describe(Setup& setup) const;
  /// A `Checker`. It is strict, since the message is sent as it was typed and not as it was understood.
  [[nodiscard]] Verdict check(std::string_view json, std::string_view assumed_class) const;

 private:
  /// Null if the schema has none for the message.
  [[nodiscard]] const Type* type_for(std::string_view json, std::string_view assumed_class) const;

  const cli::DocumentRules rules_;
  const std::string tag_;
  cli::Documents documents_;
};

}  // namespace waybill::inspect
