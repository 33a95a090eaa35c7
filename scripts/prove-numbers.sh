#!/usr/bin/env bash
# Compare number conversion with Dragonbox and fast_float: every float, and 300 million doubles.
source scripts/lib/common.sh

need "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
configure release
build release prove_numbers
for kind in doubles floats; do
  say "Proving $kind"
  seq 0 7 | xargs --max-procs "$JOBS" -I PART build/release/tests/json/prove_numbers "$kind" PART 8
done
