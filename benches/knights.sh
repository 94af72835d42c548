#!/usr/bin/env bash
# The knights solver beside a peer: the contest score by pawn density, and cell updates a second.
# Usage: [SEEDS=1-100] [TIMES="0.1 1 2 10"] benches/knights.sh OUT RECORDS [PEER...]
# PEER gets its seconds as a last argument. OUT gets the run files, from which a stopped benchmark resumes.
set -euo pipefail
export LC_ALL=C
out=${1:?expected OUT RECORDS [PEER...]}
records=${2:?expected OUT RECORDS [PEER...]}
shift 2
manifest=$(dirname "$0")/../Cargo.toml
bivalent=$(dirname "$0")/../target/release/bivalent
cargo build --quiet --release --manifest-path "$manifest"

cargo run --quiet --release --manifest-path "$manifest" -p bivalent-knights --features tuning --example throughput -- 3
if [ $# -gt 0 ]; then
    echo -n "peer: "
    { "$bivalent" knights generate --seed 3 | "$@" 1 >/dev/null; } 2>&1
fi

mkdir -p "$out"
judge() { "$bivalent" judge knights --seeds "${SEEDS:-1-100}" "$@" >/dev/null || [ $? = 1 ]; }
runs=()
for time in ${TIMES:-0.1 1 2 10}; do
    runs+=("$out/bivalent-$time.jsonl")
    judge --time-limit "$time" --out "${runs[-1]}" --keep "$out/kept-$time" -- "$bivalent" knights solve --time "$time"
    if [ $# -gt 0 ]; then
        # The peer is asked for 95% of the time, and is not held to it.
        runs+=("$out/peer-$time.jsonl")
        judge --time-limit 60 --out "${runs[-1]}" -- "$@" "$(awk "BEGIN { print 0.95 * $time }")"
    fi
done
"$bivalent" report "${runs[@]}" --records "$records" --records-only --by density
