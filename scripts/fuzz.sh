#!/usr/bin/env bash
# Fuzz each parser, or those named, for 10 minutes or for --seconds N. The names are the folders of fuzz/inputs.
source scripts/lib/common.sh

seconds=600
if [[ ${1:-} == --seconds ]]; then
  [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || fail "--seconds takes a whole number above 0."
  seconds=$2
  shift 2
fi
mapfile -t known < <(ls fuzz/inputs)
[[ $# -gt 0 ]] || set -- "${known[@]}"
for target in "$@"; do
  [[ " ${known[*]} " == *" $target "* ]] || fail "There is no target \"$target\". There are: ${known[*]}"
done

# llvm-19 has the program that names the functions in a report.
need clang-19 libclang-rt-19-dev llvm-19 g++ cmake ninja-build libfast-float-dev libdragonbox-dev rapidjson-dev \
  libsimdjson-dev
configure fuzz
build fuzz fuzz_test

export UBSAN_OPTIONS=print_stacktrace=1

# What a run learns stays in build/fuzz/corpus, so the next one goes on from there.
fuzz_one() {
  local log=build/fuzz/$1.log
  mkdir -p "build/fuzz/corpus/$1" build/fuzz/findings
  if build/fuzz/fuzz/fuzz_test "--target=$1" "-max_total_time=$2" -max_len=4096 -timeout=20 -print_funcs=0 \
    -dict=fuzz/words.dict "-artifact_prefix=build/fuzz/findings/$1-" \
    "build/fuzz/corpus/$1" "fuzz/inputs/$1" >"$log" 2>&1; then
    echo "$1: $(tail -n 1 "$log")"
  else
    echo "$1 failed. Mend it, and keep the input in fuzz/inputs/$1. From $log:"
    grep -aE 'Broken promise|runtime error|ERROR|SUMMARY|Test unit written' "$log"
    return 1
  fi
}
export -f fuzz_one

say "Fuzzing $* for $seconds s each, $JOBS at a time"
printf '%s\n' "$@" | xargs --max-procs "$JOBS" -I TARGET bash -c 'fuzz_one "$@"' - TARGET "$seconds" ||
  fail "Fuzzing found a fault."
