//! `bivalent knights check`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use bivalent::ReadError;
use bivalent::knights::{Fault, Placement, Rejection, check};

use super::input::board_and_rest;
use crate::arguments::input_name;
use crate::testlib::{self, Finding, Reporting, Verdict};

const FAULTS_SHOWN: usize = 20;

/// Score a placement, with testlib's arguments and exit statuses
#[derive(clap::Args)]
#[command(
    override_usage = "\
bivalent knights check [OPTIONS] <BOARD> <PLACEMENT> [ANSWER] [REPORT]
       bivalent knights check --seed <N> <PLACEMENT>",
    after_help = "\
Exit status: 0 accepted, 1 wrong answer, 2 wrong format, 3 the check could not run.

Examples:
  bivalent knights check board.txt placement.txt
  bivalent knights check --seed 1 placement.txt"
)]
pub struct Arguments {
    /// The board, or - for standard input
    #[arg(value_name = "BOARD", required_unless_present = "seed")]
    first: Option<PathBuf>,
    /// The placement to score, or - for standard input
    #[arg(value_name = "PLACEMENT", required_unless_present = "seed")]
    second: Option<PathBuf>,
    /// The jury's answer. It is not read: a score needs none
    answer: Option<PathBuf>,
    /// Take the contest's board for this seed. The placement is then the only file
    #[arg(long, value_name = "N", allow_negative_numbers = true, conflicts_with = "answer")]
    seed: Option<i64>,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { first, second, answer, reporting, .. } = &arguments;
    reporting.conclude([first, second, answer].into_iter().flatten(), answer.is_some(), || {
        examine(&arguments)
    })
}

fn examine(arguments: &Arguments) -> anyhow::Result<Finding> {
    let files = Vec::from_iter(arguments.first.iter().chain(&arguments.second).cloned());
    let (board, [path]) = board_and_rest(arguments.seed, &files)? else {
        bail!("with --seed, give one file: the placement");
    };
    let name = input_name(path);
    let finding = |verdict, score: isize, reasons| Finding {
        verdict,
        label: "",
        summary: format!("Score = {score}"),
        reasons,
    };
    let malformed = |reason| finding(Verdict::WrongFormat, -1, vec![reason]);
    Ok(match testlib::open_output(path)?.map(Placement::read) {
        None => malformed(testlib::missing_output(path)),
        Some(Ok(placement)) => match check(&board, &placement) {
            Ok(knights) => finding(Verdict::Accepted, knights as isize, Vec::new()),
            Err(Rejection::Faults(faults)) => finding(Verdict::WrongAnswer, -1, describe(&faults)),
            Err(size) => malformed(size.to_string()),
        },
        Some(Err(ReadError::Format(error))) => malformed(format!("{name}: {error}")),
        Some(Err(error)) => return Err(error).context(name),
    })
}

fn describe(faults: &[Fault]) -> Vec<String> {
    let mut lines: Vec<_> = faults.iter().take(FAULTS_SHOWN).map(Fault::to_string).collect();
    if faults.len() > FAULTS_SHOWN {
        lines.push(format!("and {} more", faults.len() - FAULTS_SHOWN));
    }
    lines
}
