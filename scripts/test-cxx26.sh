#!/usr/bin/env bash
# Test classes with no member list, using C++26 reflection. CXX26 names the compiler: GCC 16 or later.
source scripts/lib/common.sh

compiler=$(find_gcc16)

# The library is C++20 whatever its users are, so the system's compiler builds it.
need "${BUILD_PACKAGES[@]}"
configure demo
build demo waybill_json

flags=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -Iinclude tests/reflect/reflected.cpp
  build/demo/src/libwaybill_json.a -pthread -static-libstdc++)
say "Comparing the JSON of listed and reflected classes"
"$compiler" -std=c++20 "${flags[@]}" -o build/demo/listed
"$compiler" -std=c++26 -freflection "${flags[@]}" -o build/demo/reflected
build/demo/listed >build/demo/listed.json
build/demo/reflected | diff build/demo/listed.json -
say "They are identical."
