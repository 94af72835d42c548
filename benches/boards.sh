#!/usr/bin/env bash
# Knights a cell on large and unusual boards, beside the baseline, and when Ctrl-C ends a long solve.
# Usage: benches/boards.sh
set -euo pipefail
export LC_ALL=C
# shellcheck source=benches/builds.sh
. "$(dirname "$0")/builds.sh"
board=$(mktemp)
trap 'rm "$board"' EXIT

density() {
    { "$@" "$board" 2>/dev/null || true; } |
        awk 'NR > 1 { cells += length; knights += gsub(/K/, "") } END { printf "\t%.3f", knights / cells }'
}

printf 'board\tp\tbaseline, 10 s\t10 s\t2 s\tstopped at 2 s\n'
while read -r size pawns; do
    "$bivalent" knights generate --seed 1 --size "$size" --density "$pawns" >"$board"
    printf '%s\t%s' "$size" "$pawns"
    density "$baseline" knights solve --time 10
    density "$bivalent" knights solve --time 10
    density "$bivalent" knights solve --time 2
    density timeout -s INT 2 "$bivalent" knights solve --time 100
    echo
done <<BOARDS
100x100 0
6x2000 0
300x300 0
1000x1000 0.003
2000x2000 0
2000x2000 0.1
BOARDS
