# shellcheck shell=bash disable=SC2034
# Sourced by benchmarks. Builds this checkout as $bivalent, and commit b6e11f4 as $baseline unless
# BASELINE names a binary.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cargo build --quiet --release --manifest-path "$root/Cargo.toml" --bin bivalent
bivalent=$root/target/release/bivalent
baseline=${BASELINE:-$root/target/baseline-b6e11f4/target/release/bivalent}
if [ ! -x "$baseline" ]; then
    mkdir -p "$root/target/baseline-b6e11f4"
    git -C "$root" archive b6e11f4 | tar -x -C "$root/target/baseline-b6e11f4"
    cargo build --quiet --release --manifest-path "$root/target/baseline-b6e11f4/Cargo.toml" --bin bivalent
fi
