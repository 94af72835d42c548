#!/usr/bin/env bash
# What each technique of the knights search is worth: the score without it, against the default.
# By default the boards are the 28 of seeds 1-100 with under 20% pawns.
# The trials are the rows of the table in docs/benchmarks.md.
# Work is counted, so the machine does not matter.
# Usage: benches/techniques.sh [EFFORT [SEED,SEED,...]]
set -euo pipefail
seeds=2,3,4,5,7,10,25,31,36,41,42,47,55,62,65,70,71,73,74,75,78,79,80,89,93,97,98,100
cargo run --quiet --release --manifest-path "$(dirname "$0")/../Cargo.toml" \
    -p bivalent-knights --features tuning --example tune -- "${1:-1500}" "${2:-$seeds}" \
    '' \
    rng=2 \
    sprout_hot=0,sprout_cold=7,branch_hot=3,branch_cold=13,rare_hot=3,rare_cold=13,shed_hot=4.5,shed_cold=2.6 \
    drift_share=0,resume_share=0 \
    drift_share=1,resume_share=1 \
    refine_thaw=0 \
    short_share=0 |
    cut -d '[' -f 1
