#!/usr/bin/env bash
# What each technique of the knights search is worth: the score without it, against the default.
# By default the boards are the first 60 tuning seeds with under 20% pawns.
# The trials are the rows of the table in docs/benchmarks.md.
# Work is counted, so the machine does not matter.
# Usage: benches/techniques.sh [EFFORT [SEED,SEED,...]]
set -euo pipefail
seeds=2001,2003,2013,2015,2016,2021,2027,2028,2031,2033,2037,2038,2039,2043,2044,2048,2049,2050,2054,2057
seeds+=,2062,2064,2065,2072,2074,2076,2084,2086,2088,2092,2101,2103,2106,2110,2113,2120,2121,2123,2125,2127
seeds+=,2129,2135,2137,2139,2140,2143,2146,2148,2149,2150,2151,2152,2153,2160,2165,2167,2171,2174,2178,2179
cargo run --quiet --release --manifest-path "$(dirname "$0")/../Cargo.toml" \
    -p bivalent-knights --features tuning --example tune -- "${1:-300}" "${2:-$seeds}" \
    '' \
    rng=2 \
    drift_seam=20,refine_seam=100 \
    mutations=0 \
    drift_share=0 \
    grafts=0 \
    drift_grafts=0,refine_share=1 \
    rounds=0,least_rounds=0 |
    cut -d '[' -f 1
