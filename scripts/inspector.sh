#!/usr/bin/env bash
# Check the inspector: load [RATE [SECONDS [poses|rgb8|bgra8|jpeg]]] measures it, and screenshots saves each state.
source scripts/lib/common.sh

[[ ${1:-} =~ ^(load|screenshots)$ ]] || fail "./dev inspector takes load or screenshots."
need "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
configure release
build release waybill_cli inspector_tests
export WAYBILL=build/release/bin/waybill

if [[ $1 == load ]]; then
  node build/release/web/test/load.js "${@:2}"
else
  need fonts-inter fonts-jetbrains-mono pngquant
  node build/release/web/test/screenshots.js build/screenshots
  pngquant --force --strip --output docs/inspector.png build/screenshots/live-light.png
  say "They are in build/screenshots, and the manual's is docs/inspector.png."
fi
