//! `bivalent trees solve`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use bivalent::trees::{SolveFileError, solve_file};

use crate::arguments::{input_name, open};
use crate::console;

/// Answer every case of an input file, B1 or B2
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 solved, 2 a bad case. The answers before a bad case are written.

Examples:
  bivalent trees solve input.txt > output.txt
  bivalent trees generate rings --cases 2 | bivalent trees solve --explain")]
pub struct Arguments {
    /// The cases, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// For each impossible case, name a tree that cannot be saved, on standard error
    #[arg(long)]
    explain: bool,
}

pub fn run(Arguments { file, explain }: Arguments) -> anyhow::Result<ExitCode> {
    if file == Path::new("-") && io::stdin().is_terminal() {
        console::note("Reading cases from the keyboard. Give their number first; end with Ctrl-D.");
    }
    let solved = solve_file(open(&file)?, unbuffered_stdout()?, |case, reason| {
        if explain {
            console::note(format_args!("case {case}: {reason}"));
        }
    });
    match solved {
        Err(SolveFileError::Input(error)) => Err(error).context(input_name(&file)),
        other => Ok(other.map(|()| ExitCode::SUCCESS)?),
    }
}

/// The standard handle would split every write at its last line feed.
fn unbuffered_stdout() -> io::Result<std::fs::File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(Into::into)
}
