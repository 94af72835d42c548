#!/usr/bin/env bash
# The judge's own cost: its overhead a case, and how late it enforces a time limit.
# Usage: benches/judge.sh [BIVALENT]
set -euo pipefail
export LC_ALL=C
root=$(dirname "$0")/..
[ $# -gt 0 ] || cargo build --quiet --release --manifest-path "$root/Cargo.toml"
bivalent=${1:-$root/target/release/bivalent}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# Prints the wall-clock seconds of a command that must end with the given status.
seconds() {
    local expected=$1 began=$EPOCHREALTIME status=0
    shift
    "$@" >/dev/null || status=$?
    [ "$status" = "$expected" ] || { echo "$* ended with status $status" >&2; return 1; }
    awk "BEGIN { print $EPOCHREALTIME - $began }"
}

# The instant solver is `tr P .`, which places no knights. Its own time is counted as overhead.
cases=2000
total=$(seconds 0 "$bivalent" judge knights --seeds "1-$cases" --out "$work/instant.jsonl" -- tr P .)
awk "BEGIN {
    printf \"$cases instant cases, one job: %.2f s (target: under 7 s)\n\", $total
    printf \"Overhead a case, the solver included: %.2f ms (target: under 3.5 ms)\n\", 1000 * $total / $cases
}"

total=$(seconds 0 "$bivalent" judge knights --seeds "1-$cases" --out "$work/isolated.jsonl" --isolate -- tr P .)
awk "BEGIN {
    printf \"The same under --isolate: %.2f ms (target: under 15 ms)\n\", 1000 * $total / $cases
}"

# Three processes a case, all as instant, and all counted as overhead.
total=$(seconds 0 "$bivalent" judge custom --seeds "1-$cases" --out "$work/custom.jsonl" \
    --generator 'echo Score = {seed}' --checker 'cat {output}' -- cat)
awk "BEGIN {
    printf \"With a generator and a checker, all included: %.2f ms (target: under 10 ms)\n\", 1000 * $total / $cases
}"

mkdir "$work/cases"
for case in $(seq $cases); do echo "$case" | tee "$work/cases/$case.in" >"$work/cases/$case.out"; done
total=$(seconds 0 "$bivalent" judge custom --cases "$work/cases" --out "$work/hidden.jsonl" -- cat)
awk "BEGIN {
    printf \"With $cases answer files to hide: %.2f ms (target: under 15 ms)\n\", 1000 * $total / $cases
}"

# Timed from outside: the judge's start, the kill and the summary all count as lateness.
limit=0.25
for run in $(seq 10); do
    seconds 1 "$bivalent" judge knights --seeds 1 --time-limit $limit --out "$work/late-$run.jsonl" \
        -- sh -c 'while :; do :; done'
done | sort -g | tail -n 1 |
    awk "{ printf \"Time limit enforced, worst of 10: %.3f s late (target: under 0.1 s)\n\", \$1 - $limit }"
