//! `bivalent trees check`.

use std::io::{self, Read};
use std::path::PathBuf;
use std::process::ExitCode;

use bivalent::trees::{Verdict, check_file};

use crate::arguments::open;
use crate::testlib::{self, Finding, Reporting};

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
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { input, output, answer, reporting } = &arguments;
    reporting.conclude([input, output].into_iter().chain(answer), answer.is_some(), || {
        examine(&arguments)
    })
}

fn examine(Arguments { input, output, answer, .. }: &Arguments) -> anyhow::Result<Finding> {
    let mut jury = answer.as_deref().map(open).transpose()?;
    let jury = jury.as_mut().map(|jury| jury as &mut dyn Read);
    let (cases, answers) = (open(input)?, testlib::open_output(output)?);
    let is_missing = answers.is_none();
    // Broken test data fails the check even then.
    let found = check_file(cases, answers.unwrap_or_else(|| Box::new(io::empty())), jury);
    let (verdict, label) = match found {
        Verdict::Failed(reason) => anyhow::bail!(reason),
        Verdict::Accepted { .. } if !is_missing => (testlib::Verdict::Accepted, "Accepted: "),
        Verdict::WrongAnswer { .. } => (testlib::Verdict::WrongAnswer, "Wrong answer: "),
        _ => (testlib::Verdict::WrongFormat, "Wrong format: "),
    };
    let summary = if is_missing { testlib::missing_output(output) } else { found.to_string() };
    Ok(Finding { verdict, label, summary, reasons: Vec::new() })
}
