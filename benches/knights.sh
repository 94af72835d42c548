#!/usr/bin/env bash
# The knights solver beside the baseline, an earlier commit: the contest score by time and pawn density.
# Usage: [SEEDS=1-100] [TIMES="0.1 1 10"] [RECORDS=FILE] benches/knights.sh OUT
# OUT gets the run files, from which a stopped benchmark resumes. RECORDS stands in for the built-in ones.
set -euo pipefail
out=${1:?expected OUT}
# shellcheck source=benches/builds.sh
. "$(dirname "$0")/builds.sh"

mkdir -p "$out"
runs=()
for time in ${TIMES:-0.1 1 10}; do
    for solver in baseline bivalent; do
        runs+=("$out/$solver-$time.jsonl")
        "$bivalent" judge knights --seeds "${SEEDS:-1-100}" --time-limit "$time" --out "${runs[-1]}" \
            --keep "$out/kept-$solver-$time" -- "${!solver}" knights solve --time "$time" >/dev/null || [ $? = 1 ]
    done
done
"$bivalent" report "${runs[@]}" ${RECORDS:+--records "$RECORDS"} --records-only --by density
