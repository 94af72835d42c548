//! `bivalent knights check`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use bivalent::ReadError;
use bivalent::knights::{Fault, Placement, Rejection, check};

use super::input::read_board;
use crate::arguments::{input_name, open};
use crate::testlib::{self, Verdict};

const FAULTS_SHOWN: usize = 20;

/// Score a placement, with testlib's arguments and exit statuses
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 accepted, 1 wrong answer, 2 wrong format, 3 the check could not run.

Example:
  bivalent knights check board.txt placement.txt")]
pub struct Arguments {
    /// The board, or - for standard input
    board: PathBuf,
    /// The placement to score, or - for standard input
    placement: PathBuf,
    /// The jury's answer. It is not read: a score needs none
    answer: Option<PathBuf>,
    /// Also write the score and the reasons to this file
    report: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let board = read_board(&arguments.board)?;
    let name = input_name(&arguments.placement);
    let report = arguments.report.as_deref();
    let (verdict, reasons) = match Placement::read(open(&arguments.placement)?) {
        Ok(placement) => match check(&board, &placement) {
            Ok(score) => {
                return testlib::conclude(
                    Verdict::Accepted,
                    &format!("Score = {score}"),
                    &[],
                    report,
                );
            }
            Err(Rejection::Faults(faults)) => (Verdict::WrongAnswer, describe(&faults)),
            Err(size) => (Verdict::WrongFormat, vec![size.to_string()]),
        },
        Err(ReadError::Format(error)) => (Verdict::WrongFormat, vec![format!("{name}: {error}")]),
        Err(error) => return Err(error).context(name),
    };
    testlib::conclude(verdict, "Score = -1", &reasons, report)
}

fn describe(faults: &[Fault]) -> Vec<String> {
    let mut lines: Vec<_> = faults.iter().take(FAULTS_SHOWN).map(Fault::to_string).collect();
    if faults.len() > FAULTS_SHOWN {
        lines.push(format!("and {} more", faults.len() - FAULTS_SHOWN));
    }
    lines
}
