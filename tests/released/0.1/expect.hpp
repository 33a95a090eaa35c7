// What the programs of this release share. It depends on nothing else in the tests, which may change.
#pragma once

#include <iostream>

inline int failures = 0;

inline void expect_at(const char* file, int line, bool holds) {
  if (!holds) std::cerr << file << ':' << line << ": this does not hold\n";
  failures += holds ? 0 : 1;
}

#define EXPECT(...) expect_at(__FILE__, __LINE__, static_cast<bool>(__VA_ARGS__))
