#!/usr/bin/env bash
# Run the tests under a sanitiser: asan (with UBSan; the default), tsan, or quick (asan on the parsers and links).
source scripts/lib/common.sh

# The test programs whose code reads what a stranger sent.
quick_suites='core|value|json|numbers?|fuzz|frame|link'

mode=${1:-asan}
[[ $# -eq 0 ]] || shift
[[ $mode =~ ^(asan|tsan|quick)$ ]] || fail "./dev sanitize takes asan, tsan or quick, not \"$mode\"."
preset=${mode/quick/asan}

need "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
configure "$preset"
if [[ $mode == quick ]]; then
  mapfile -t programs < <(ninja -C build/asan -t targets all | grep -oE "^($quick_suites)_test\b" | sort -u)
  build asan "${programs[@]}"
  set -- --label-regex "^($quick_suites)\$" "$@"
else
  build "$preset"
fi
ctest --preset "$preset" --parallel "$JOBS" "$@"
