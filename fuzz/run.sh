#!/usr/bin/env bash
# Builds the fuzzers with clang, ASan and UBSan, and runs them side by side.
# Usage: fuzz/run.sh [SECONDS [PARSER...]]. Logs, corpora and findings go to $GLC_FUZZ_BUILD/fuzz.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
build=${GLC_FUZZ_BUILD:-$root/build/fuzzing}
seconds=${1:-600}
parsers=("${@:2}")
((${#parsers[@]})) || parsers=(delimited npy arff libsvm fvecs json model stream fit query)

CC=clang cmake -S "$root" -B "$build" -DGLC_FUZZ=ON -DGLC_SANITIZE=ON \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1 >/dev/null
cmake --build "$build" --parallel "$(getconf _NPROCESSORS_ONLN)" \
    --target "${parsers[@]/#/fuzz_}" >/dev/null

cd "$build/fuzz"
jobs=()
for parser in "${parsers[@]}"; do
    mkdir -p "corpus/$parser"
    "./fuzz_$parser" -max_total_time="$seconds" -timeout=25 -malloc_limit_mb=256 \
        -artifact_prefix="$parser-" "corpus/$parser" "$root/fuzz/seeds/$parser" \
        >"$parser.log" 2>&1 &
    jobs+=($!)
done

status=0
for i in "${!parsers[@]}"; do
    wait "${jobs[i]}" || status=1
    echo "${parsers[i]}: $(tail -n 1 "${parsers[i]}.log")"
done
exit $status
