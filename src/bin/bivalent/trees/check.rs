//! `bivalent trees check`.

use std::io::Read;
use std::path::PathBuf;
use std::process::ExitCode;

use bivalent::trees::{Verdict, check_file};

use crate::arguments::open;
use crate::testlib;

/// Accept any valid output, with testlib's arguments and exit statuses
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 accepted, 1 wrong answer, 2 wrong format, 3 the check could not run.

Examples:
  bivalent trees check input.txt output.txt
  ./my-solution < input.txt | bivalent trees check input.txt -")]
pub struct Arguments {
    /// The cases
    input: PathBuf,
    /// The answers to check, or - for standard input
    output: PathBuf,
    /// The jury's answers. None are needed; if they are wrong, the check fails
    answer: Option<PathBuf>,
    /// Also write the verdict and its reason to this file
    report: Option<PathBuf>,
}

pub fn run(Arguments { input, output, answer, report }: Arguments) -> anyhow::Result<ExitCode> {
    let mut jury = answer.as_deref().map(open).transpose()?;
    let jury = jury.as_mut().map(|jury| jury as &mut dyn Read);
    let verdict = check_file(open(&input)?, open(&output)?, jury);
    let (status, result) = match verdict {
        Verdict::Accepted { .. } => (testlib::Verdict::Accepted, "Accepted"),
        Verdict::WrongAnswer { .. } => (testlib::Verdict::WrongAnswer, "Wrong answer"),
        Verdict::WrongFormat(_) => (testlib::Verdict::WrongFormat, "Wrong format"),
        _ => anyhow::bail!("{verdict}"),
    };
    testlib::conclude(status, &format!("{result}: {verdict}"), &[], report.as_deref())
}
