#!/usr/bin/env bash
# Put links under load and faults on loopback, for about a minute. Arguments go to GoogleTest.
source scripts/lib/common.sh

need "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
configure release
build release soak
WAYBILL_STRESS_CALLS=100000 timeout 900 build/release/tests/soak/soak "$@"
