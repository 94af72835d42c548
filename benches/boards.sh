#!/usr/bin/env bash
# Knights on large and unusual boards, in 10 s and when Ctrl-C ends a long solve.
# Usage: [BIVALENT=FILE] benches/boards.sh
set -euo pipefail
export LC_ALL=C
root=$(dirname "$0")/..
[ -n "${BIVALENT-}" ] || cargo build --quiet --release --manifest-path "$root/Cargo.toml"
bivalent=${BIVALENT:-$root/target/release/bivalent}
board=$(mktemp)
trap 'rm "$board"' EXIT

knights() {
    { "$@" "$board" 2>/dev/null || true; } | awk '{ knights += gsub(/K/, "") } END { printf "\t%d", knights }'
}

printf 'board\tp\tmore pawns\t10 s\tstopped at 2 s\n'
while read -r size pawns is_pawn; do
    "$bivalent" knights generate --seed 1 --size "$size" --density "$pawns" |
        awk -F '' -v OFS= "{ r = NR - 1; for (c = 1; r && c <= NF; c++) if (${is_pawn:-0}) \$c = \"P\"; print }" >"$board"
    printf '%s\t%s\t%s' "$size" "$pawns" "$is_pawn"
    knights "$bivalent" knights solve --time 10
    knights timeout -s INT 2 "$bivalent" knights solve --time 100
    echo
done <<BOARDS
100x100 0
5x2000 0
2000x2000 0
1000x1000 0.003
2000x2000 0.1
300x300 0 c == 151
300x300 0 r == c
300x300 0 (r - 150.5) ^ 2 + (c - 150.5) ^ 2 > 148 ^ 2
1000x1000 0 c > 500
900x900 0 r % 300 == 0 || c % 300 == 0
800x800 0 r % 250 > 200 && c % 350 > 280
BOARDS
