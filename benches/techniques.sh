#!/usr/bin/env bash
# What each technique of the knights search is worth: the score without it, against the default.
# By default the boards are the 28 of seeds 1-100 with under 20% pawns.
# Work is counted, so the machine does not matter.
# Usage: benches/techniques.sh [EFFORT [SEED,SEED,...]]
set -euo pipefail
seeds=2,3,4,5,7,10,25,31,36,41,42,47,55,62,65,70,71,73,74,75,78,79,80,89,93,97,98,100
cargo run --quiet --release --manifest-path "$(dirname "$0")/../Cargo.toml" \
    -p bivalent-knights --features tuning --example tune -- "${1:-3000}" "${2:-$seeds}" \
    '' \
    rng=2 \
    least_generations=1,generation_sweeps=1e12 \
    surcharge=0 \
    cycles_share=0 \
    repair_first_share=0,repair_last_share=0 \
    reheat_slack=0 \
    most_cycles=1 \
    last_worm_nodes=0 |
    cut -d '[' -f 1
