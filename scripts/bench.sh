#!/usr/bin/env bash
# Run the benchmarks and print one table, or run one part: ./dev bench quick 'read pose'
source scripts/lib/common.sh

need "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}" "${BENCH_PACKAGES[@]}"
configure release
case ${1:-} in
  '') build release bench/all ;;
  compile | publish | -*) ;;
  *) build release "bench_$1" ;;
esac
/usr/bin/python3 bench/report.py build/release "$@"
