#!/usr/bin/env bash
# Draws the boards in docs/images, and prints the numbers of knights that docs/knights.md gives under them.
# BIVALENT may name, by its full path, a binary that is already built.
set -euo pipefail
cd "$(dirname "$0")/.."
[ -n "${BIVALENT-}" ] || cargo build --quiet
bivalent=${BIVALENT:-target/debug/bivalent}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
board=$work/board

"$bivalent" knights generate --seed 4 --size 12x26 >"$board"
"$bivalent" knights solve "$board" --effort 300 | "$bivalent" knights draw "$board" - --cell 40 -o docs/images/knights.png

# The seeds are chosen so that every step has something to show.
"$bivalent" knights generate --seed 15 --size 32x40 --density 0.035 >"$board"
cargo run --quiet -p bivalent-knights --features tuning --example steps -- "$board" 16 4 "$work"
for placement in "$work"/*.txt; do
    step=$(basename "$placement" .txt)
    "$bivalent" knights draw "$board" "$placement" --plain --cell 7 -o "docs/images/$step.png"
    echo "$step: $(tr -cd K <"$placement" | wc -c)"
done
