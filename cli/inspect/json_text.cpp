#include "inspect/json_text.hpp"

#include <array>
#include <cstddef>
#include <utility>

#include "codec/message.hpp"
#include "json/reader.hpp"
#include "text/text.hpp"

namespace waybill::inspect {
namespace {

using json::Reader;
using json::Word;

/// With no file name before it, `2:5:` would puzzle.
Error fault_of(const Reader& reader) {
  const Error error = reader.error();
  if (error.line() == 0) return {error.code(), error.message()};
  return {error.code(), concat("Line ", error.line(), ", column ", error.column(), ": ", printable(error.reason()))};
}

class Compactor {
 public:
  explicit Compactor(NonFinite non_finite) : non_finite_(non_finite) {}

  Result<std::string> run(std::string_view json) && {
    if (!reader_.finish(value(reader_.start(json)))) return fault_of(reader_);
    return std::move(out_);
  }

 private:
  const char* value(const char* at) {
    if (at == nullptr) return nullptr;
    if (reader_.peek(at) == '[') return container(at, ']', &Compactor::value);
    return reader_.peek(at) == '{' ? container(at, '}', &Compactor::member) : scalar(at);
  }

  const char* container(const char* at, char closer, const char* (Compactor::*item)(const char*)) {
    out_ += *at;
    const std::size_t start = out_.size();
    at = reader_.each_item(at, closer, [&](const char* item_at) {
      if (out_.size() != start) out_ += ',';
      return (this->*item)(item_at);
    });
    out_ += closer;
    return at;
  }

  const char* member(const char* at) {
    if (reader_.peek(at) != '"') return reader_.unexpected(at, "a key in double quotes");
    at = scalar(at);
    out_ += ':';
    return at != nullptr ? value(reader_.skip_colon(at)) : nullptr;
  }

  const char* scalar(const char* at) {
    static constexpr std::array words{"null", "true", "false", R"("NaN")", R"("Infinity")", R"("-Infinity")"};
    const char* after = reader_.skip_value(at);
    if (after == nullptr) return nullptr;
    Word word{};
    if (reader_.try_word(at, word) == after && (word < Word::not_a_number || non_finite_ == NonFinite::quoted)) {
      out_ += words.at(static_cast<std::size_t>(word));
      return after;
    }
    // The reader forgives a raw tab in a string, but others do not.
    for (const char c : std::string_view(at, after)) out_ += c == '\t' ? R"(\t)" : std::string_view(&c, 1);
    return after;
  }

  Reader reader_;
  std::string out_;
  NonFinite non_finite_;
};

}  // namespace

Result<std::string> compacted(std::string_view json, NonFinite non_finite) { return Compactor(non_finite).run(json); }

Result<std::string> class_named_in(std::string_view json) {
  Reader reader;
  const char* at = reader.start(json);
  if (!reader.finish(at != nullptr ? reader.skip_value(at) : nullptr)) return fault_of(reader);
  std::string storage;
  return std::string(codec::class_name_in(json, storage, {}).value_or(""));
}

}  // namespace waybill::inspect
