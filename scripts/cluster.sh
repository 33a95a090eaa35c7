#!/usr/bin/env bash
# Send 100,000 objects to workers through three NATS nodes that fail. --server PATH chooses the nats-server.
source scripts/lib/common.sh

need "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
configure release
build release example_cluster
/usr/bin/python3 examples/cluster/run.py build/release/examples/example_cluster "$@"
