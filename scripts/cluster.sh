#!/usr/bin/env bash
# Send 100,000 objects to workers through three NATS nodes while a node and a worker are killed.
source scripts/lib/common.sh

need "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
configure release
build release example_cluster
/usr/bin/python3 examples/cluster/run.py build/release/examples/example_cluster "$@"
