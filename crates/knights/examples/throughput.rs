//! Cell updates a second on each back end that this processor has.
//!
//! ```text
//! cargo run --release -p bivalent-knights --features tuning --example throughput -- SEED
//! ```

use std::error::Error;

use bivalent_knights::{Backend, cell_updates_per_second};
use bivalent_rules::knights::generate;

const SWEEPS: usize = 200_000;

fn main() -> Result<(), Box<dyn Error>> {
    let seed: i64 = std::env::args().nth(1).ok_or("expected SEED")?.parse()?;
    let board = generate(seed)?.board;
    for &backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
        let speed = cell_updates_per_second(&board, backend, SWEEPS);
        println!("{backend}: cell updates a second = {speed:.3e}");
    }
    Ok(())
}
