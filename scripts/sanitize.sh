#!/usr/bin/env bash
# Run the tests under a sanitiser: asan (with UBSan), tsan, quick (asan on the parsers and links) or threads (tsan, short).
source scripts/lib/common.sh

# The test programs whose code reads what a stranger sent.
quick_suites='core|value|json|numbers?|fuzz|frame|link'

mode=${1:-asan}
[[ $# -eq 0 ]] || shift
[[ $mode =~ ^(asan|tsan|quick|threads)$ ]] || fail "./dev sanitize takes asan, tsan, quick or threads, not \"$mode\"."
preset=${mode/quick/asan}

need "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
if [[ $mode == threads ]]; then
  configure release
  build release threads_tsan
  TSAN_OPTIONS=halt_on_error=1 exec build/release/tests/link/threads_tsan "$@"
fi
configure "$preset"
if [[ $mode == quick ]]; then
  mapfile -t programs < <(ninja -C build/asan -t targets all | grep -oE "^($quick_suites)_test\b" | sort -u)
  build asan "${programs[@]}"
  set -- --label-regex "^($quick_suites)\$" "$@"
else
  build "$preset"
fi
ctest --preset "$preset" --parallel "$JOBS" "$@"
