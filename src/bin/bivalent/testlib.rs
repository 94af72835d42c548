//! The conventions of testlib's checkers, which both `check` commands follow.

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use anyhow::Context;

use crate::console;

/// The exit status when the check itself could not run, bad arguments included.
pub const FAILED: u8 = 3;

#[derive(Clone, Copy)]
pub enum Verdict {
    Accepted = 0,
    WrongAnswer = 1,
    WrongFormat = 2,
}

/// Whether the command line names a checker. It must be known even when the arguments do not parse.
pub fn is_invoked() -> bool {
    env::args_os().nth(2).is_some_and(|word| word == "check")
}

/// Prints the `result` line and the `reasons`, and writes both to the report file if there is one.
pub fn conclude(
    verdict: Verdict,
    result: &str,
    reasons: &[String],
    report: Option<&Path>,
) -> anyhow::Result<ExitCode> {
    if let Some(path) = report {
        let lines = [result].into_iter().chain(reasons.iter().map(String::as_str));
        let text: String = lines.flat_map(|line| [line, "\n"]).collect();
        fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    reasons.iter().for_each(console::note);
    match console::print(format_args!("{result}\n")).map_err(anyhow::Error::from) {
        // A reader that has gone must not turn a rejection into a success.
        Err(error) if !console::is_closed_pipe(&error) => Err(error),
        _ => Ok(ExitCode::from(verdict as u8)),
    }
}
