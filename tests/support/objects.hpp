// Short forms for tests of objects and their JSON. An error shows as its message.
#pragma once

#include <string>
#include <string_view>

#include <waybill/json.hpp>

#include "support/results.hpp"

namespace waybill::test {

inline std::string text_of(const Result<std::string>& written) {
  return written ? *written : "error: " + written.error().message();
}

template <class T>
std::string json(const T& object, const WriteOptions& options = {}) {
  return text_of(to_json(object, options));
}

/// `text`, read as a `T` and written again.
template <class T>
std::string reread(std::string_view text, const ReadOptions& options = {}) {
  const Result<T> read = from_json<T>(text, options);
  return read ? json(*read) : "error: " + read.error().message();
}

/// Whether `object` is written as `text`, and a strict reading of that is written alike.
template <class T>
testing::AssertionResult travels_as(const T& object, std::string_view text) {
  if (const std::string written = json(object); written != text) {
    return testing::AssertionFailure() << "written as " << written;
  }
  const std::string again = reread<T>(text, {.strict = true});
  return again == text ? testing::AssertionSuccess() : testing::AssertionFailure() << "read back as " << again;
}

}  // namespace waybill::test
