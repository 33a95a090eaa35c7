#!/usr/bin/env bash
# Build everything and run the tests. Arguments go to ctest: ./dev test -R Envelope
source scripts/lib/common.sh

need "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
configure release
build release
ctest --preset release --parallel "$JOBS" "$@"
