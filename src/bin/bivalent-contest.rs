//! The knights solver alone, within the contest's limits on a binary: it reads a board from standard
//! input and prints a placement within 10 s.

use std::error::Error;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use bivalent::knights::{Board, Options};
use bivalent_knights::solve_without_clusters;

const USAGE: &str = "\
Solve one knights and pawns board in the contest's protocol. It takes no arguments.

Example:
  bivalent-contest < board.txt > placement.txt";

fn run() -> Result<(), Box<dyn Error>> {
    let output = match std::env::args_os().nth(1) {
        None => {
            let board = Board::read_open_ended(io::stdin())?;
            solve_without_clusters(&board, Options::new())?.placement.to_string()
        }
        Some(word) if word == "--help" || word == "-h" => format!("{USAGE}\n"),
        Some(_) => return Err("it takes no arguments: give the board on standard input".into()),
    };
    match io::stdout().write_all(output.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::from(2)
}
