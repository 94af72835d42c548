# shellcheck shell=bash disable=SC2034
# Sourced by benchmarks. Builds this checkout as $bivalent, and commit fda0dfe as $baseline unless
# BASELINE names a binary.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cargo build --quiet --release --manifest-path "$root/Cargo.toml" --bin bivalent
bivalent=$root/target/release/bivalent
baseline=${BASELINE:-$root/target/baseline/target/release/bivalent}
if [ ! -x "$baseline" ]; then
    mkdir -p "$root/target/baseline"
    git -C "$root" archive fda0dfe | tar -x -C "$root/target/baseline"
    cargo build --quiet --release --manifest-path "$root/target/baseline/Cargo.toml" --bin bivalent
fi
