#!/usr/bin/env bash
# installed.sh BUILD_FOLDER LIBDIR installs a build, moves it, and builds programs against it outside the checkout.
set -euxo pipefail
build=$1
libdir=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$CMAKE" --install "$build" --prefix "$scratch/first" >/dev/null
prefix="$scratch/moved"
mv "$scratch/first" "$prefix"
cp -r "$(dirname "$0")/consumer" "$scratch/consumer"
cd "$scratch"

# with_cmake PROGRAM COMPONENT [CMAKE_ARGUMENT...]
with_cmake() {
  "$CMAKE" -S consumer -B "$1" -DCMAKE_PREFIX_PATH="$prefix" -DPROGRAM="$1" -DCOMPONENT="$2" --no-warn-unused-cli "${@:3}"
  "$CMAKE" --build "$1"
  "$1/consumer"
}

# with_pkg_config PROGRAM PACKAGE
with_pkg_config() {
  local flags
  read -ra flags <<<"$CXXFLAGS $(PKG_CONFIG_PATH="$prefix/$libdir/pkgconfig" pkg-config --cflags --libs "$2")"
  "$CXX" -std=c++20 "consumer/$1.cpp" "${flags[@]}" -o "$1.out"
  LD_LIBRARY_PATH="$prefix/$libdir" "./$1.out"
}

with_cmake saving json -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON -DCMAKE_DISABLE_FIND_PACKAGE_OpenSSL=ON
with_pkg_config saving waybill-json
if [[ -f $prefix/$libdir/pkgconfig/waybill.pc ]]; then
  with_cmake sending waybill
  with_pkg_config sending waybill
  "$prefix/bin/waybill" demo >/dev/null
fi
