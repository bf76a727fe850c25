#!/usr/bin/env bash
# Fuzzes readers under the address and undefined-behaviour sanitizers, one target after another.
#
#     tests/fuzz/fuzz.sh SECONDS [TARGET...]
#
# It needs clang and libclang-rt-dev. Corpora, logs and findings stay in build-fuzz/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

seconds=${1:?usage: tests/fuzz/fuzz.sh SECONDS [TARGET...]}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(ls tests/fuzz/seeds)

[[ -f build-fuzz/build.ninja ]] ||
    CC=clang meson setup build-fuzz --buildtype=debugoptimized -Db_lundef=false \
        -Db_sanitize=address,undefined -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
ninja -C build-fuzz tests/fuzz/fuzzer

status=0
for target in "${targets[@]}"; do
    mkdir -p "build-fuzz/corpus/$target"
    # Clang 14's sanitizers cannot start under the wide address randomization of newer kernels.
    FUZZ_TARGET=$target G_SLICE=always-malloc G_DEBUG=fatal-warnings \
        setarch -R build-fuzz/tests/fuzz/fuzzer -max_total_time="$seconds" -timeout=10 -max_len=4096 \
        -artifact_prefix="build-fuzz/$target-" "build-fuzz/corpus/$target" "tests/fuzz/seeds/$target" \
        2>"build-fuzz/$target.log" || status=1
    echo "$target: $(tail -n1 "build-fuzz/$target.log")"
done
exit $status
