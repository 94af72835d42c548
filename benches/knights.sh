#!/usr/bin/env bash
# The knights solver beside OR-Tools CP-SAT: the contest score by time and pawn density. Needs `pip install ortools`.
# Usage: [SEEDS=1-100] [BIVALENT=FILE] benches/knights.sh OUT
# OUT gets the run files, from which a stopped benchmark resumes.
set -euo pipefail
out=${1:?expected OUT}
root=$(dirname "$0")/..
[ -n "${BIVALENT-}" ] || cargo build --quiet --release --manifest-path "$root/Cargo.toml"
bivalent=${BIVALENT:-$root/target/release/bivalent}

judge() {
    runs+=("$out/$1.jsonl")
    "$bivalent" judge knights --seeds "${SEEDS:-1-100}" --out "${runs[-1]}" --keep "$out/kept-$1" "${@:2}" >/dev/null || [ $? = 1 ]
}

mkdir -p "$out"
runs=()
for time in 0.1 1 10; do
    judge "bivalent-$time" --time-limit $time -- "$bivalent" knights solve --time $time
done
# CP-SAT gets all cores and any memory, and starting Python and building the model are outside its time.
# On two cores, two workers place more knights, and eight find lower bounds.
for workers in 2 8; do
    judge "cpsat-$workers-workers" --time-limit 30 --memory-limit 16000 -- python3 "$root/benches/cpsat.py" 10 $workers
    awk -v workers=$workers '$1 == $2 { proved++ } END { print "CP-SAT on " workers " workers proved " proved + 0 " optimal." }' \
        "$out/kept-cpsat-$workers-workers"/*.err
done
"$bivalent" report "${runs[@]}" --records-only --by density
