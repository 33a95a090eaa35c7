#!/usr/bin/env bash
# Make a .deb and a tarball in build/packages.
source scripts/lib/common.sh

need "${BUILD_PACKAGES[@]}" dpkg-dev file
configure demo
build demo
rm -rf build/packages
cpack --config build/demo/CPackConfig.cmake -B build/packages
