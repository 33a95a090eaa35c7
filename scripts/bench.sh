#!/usr/bin/env bash
# Build and run the benchmarks. Arguments go to Google Benchmark: ./dev bench --benchmark_filter=scene
source scripts/lib/common.sh

need "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}" "${BENCH_PACKAGES[@]}"
configure release
build release bench/all
for program in build/release/bench/*_bench; do
  say "Running $program"
  "$program" "$@"
done
