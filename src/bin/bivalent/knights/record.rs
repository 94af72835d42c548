//! `bivalent knights record`.

use std::process::ExitCode;

use anyhow::Context;
use bivalent_judge::records::Records;

use crate::console;

/// Print the placement of a built-in record, the best known for its seed
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bivalent knights record --seed 4 > record.txt
  bivalent knights record --seed 4 | bivalent knights check --seed 4 -")]
pub struct Arguments {
    /// The contest's seed, from 1 to 2000
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: i64,
}

pub fn run(Arguments { seed }: Arguments) -> anyhow::Result<ExitCode> {
    let placement = Records::built_in().placement(seed);
    let missing = || format!("seed {seed} has no record: those built in are of seeds 1-2000");
    console::print(placement.with_context(missing)?)?;
    Ok(ExitCode::SUCCESS)
}
