#!/usr/bin/env bash
# Measure a seek in a 2 GB recording, and what recording adds to a handler's delay. It takes about a minute.
source scripts/lib/common.sh

need "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
configure release
build release measure_recordings
build/release/tests/recording/measure_recordings build/release/measured.mcap
