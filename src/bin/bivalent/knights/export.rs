//! `bivalent knights export`.

use std::io::{self, BufWriter};
use std::process::ExitCode;

use bivalent_rules::knights::write_model;

use super::input::BoardSource;

/// Print a board's model as an LP file, to confirm a claim with another solver
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bivalent knights export --seed 6 > model.lp
  bivalent knights export board.txt > model.lp")]
pub struct Arguments {
    #[command(flatten)]
    board: BoardSource,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    write_model(&arguments.board.read()?, BufWriter::new(io::stdout().lock()))?;
    Ok(ExitCode::SUCCESS)
}
