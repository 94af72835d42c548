//! `bivalent knights verify`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use bivalent::knights::{Certificate, generate, verify};

use super::input::read_board;
use crate::arguments::{input_name, open};
use crate::console;

/// Check a certificate against a board, and print the bound that it proves
#[derive(clap::Args)]
#[command(
    override_usage = "\
bivalent knights verify <BOARD> <CERTIFICATE>
       bivalent knights verify --seed <N> <CERTIFICATE>",
    after_help = "\
Exit status: 0 the certificate holds, 1 it does not, 2 a file is malformed or cannot be read.

Example:
  bivalent knights solve board.txt --certificate proof.txt
  bivalent knights verify board.txt proof.txt"
)]
pub struct Arguments {
    /// The board, unless --seed gives it, and then the certificate; - is standard input
    #[arg(value_name = "FILE", required = true, num_args = 1..=2)]
    files: Vec<PathBuf>,
    /// Take the contest's board for this seed
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let (board, path) = match (arguments.seed, &arguments.files[..]) {
        (Some(seed), [certificate]) => (generate(seed)?.board, certificate),
        (None, [board, certificate]) => (read_board(board)?, certificate),
        _ => bail!("give a board or --seed, but not both, and then a certificate"),
    };
    let certificate = Certificate::read(open(path)?).with_context(|| input_name(path))?;
    match verify(&board, &certificate) {
        Ok(bound) => {
            console::print(format_args!("Bound = {bound}\n"))?;
            Ok(ExitCode::SUCCESS)
        }
        Err(refutation) => {
            console::note(format_args!("The certificate does not hold: {refutation}"));
            Ok(ExitCode::FAILURE)
        }
    }
}
