// Assertions on results, which print the error when they fail.
#pragma once

#include <initializer_list>
#include <string_view>

#include <gtest/gtest.h>

#include <waybill/core/result.hpp>

namespace waybill::test {

template <class T>
testing::AssertionResult succeeds(const Result<T>& result) {
  return result ? testing::AssertionSuccess() : testing::AssertionFailure() << result.error().message();
}

/// Whether the error has this code and its message holds each of these parts.
inline testing::AssertionResult says(const Error& error, ErrorCode code,
                                     std::initializer_list<std::string_view> parts) {
  if (error.code() != code) {
    return testing::AssertionFailure() << "code " << static_cast<int>(error.code()) << " in: " << error.message();
  }
  for (const std::string_view part : parts) {
    if (error.message().find(part) == std::string::npos) {
      return testing::AssertionFailure() << "no <" << part << "> in: " << error.message();
    }
  }
  return testing::AssertionSuccess();
}

template <class T>
testing::AssertionResult fails(const Result<T>& result, ErrorCode code,
                               std::initializer_list<std::string_view> parts = {}) {
  return result ? testing::AssertionFailure() << "it succeeded" : says(result.error(), code, parts);
}

}  // namespace waybill::test
