#!/usr/bin/env bash
# Cross-build waybill.exe and the tests with MinGW, and run them under Wine. Arguments go to ctest.
source scripts/lib/common.sh

need "${BUILD_PACKAGES[@]}" python3 "${MINGW_PACKAGES[@]}" wine wine64
configure windows
build windows
configure windows-shared
build windows-shared libraries_test bare released

# Wine gets a Windows of its own, and needs a UTF-8 locale to keep file names whole.
export WINEPREFIX=$PWD/build/windows/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
export LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY
mkdir -p "$WINEPREFIX"

# Debian's Wine has no preloader, so a heap at a random address can cover a page that Windows programs need.
fixed_addresses=(setarch --addr-no-randomize)
"${fixed_addresses[@]}" true 2>/dev/null || fixed_addresses=()

# Left to itself, Wine would boot for each test, and its services would hold that test's output open.
say "Starting Wine"
trap 'wineserver --kill' EXIT
wineserver --persistent
wineboot >build/windows/wine.log 2>&1 || fail "Wine did not start: see build/windows/wine.log."

"${fixed_addresses[@]}" ctest --test-dir build/windows --output-on-failure --no-tests=error --parallel "$JOBS" "$@"

say "Testing the build with DLLs"
# Waybill's DLLs lie beside the tests, and MinGW's own are found through WINEPATH.
WINEPATH=$(for library in libstdc++-6.dll libwinpthread-1.dll; do
  dirname "$(realpath "$(x86_64-w64-mingw32-g++-posix -print-file-name=$library)")"
done | paste -sd ';') "${fixed_addresses[@]}" \
  ctest --test-dir build/windows-shared --output-on-failure --no-tests=error -R '^(Libraries|Released|Classes.WorkW)'
say "The program is build/windows/bin/waybill.exe"
