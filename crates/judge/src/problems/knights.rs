//! Knights and pawns, on the contest's boards or the user's.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail};
use bivalent_files::open_text;
use bivalent_rules::knights::protocol::{Flaw, read_answer};
use bivalent_rules::knights::{Board, Fault, check, generate};

use super::descriptor::{Descriptor, Rules};
use crate::process::{MEGABYTE, Task, Whole};
use crate::run::{Shape, Verdict};
use crate::steps::build::Contest;
use crate::steps::check::{Check, Grade};
use crate::steps::execute::{Attempt, Protocol, on_input};
use crate::steps::find::{Case, Inputs, Job, Origin, malformed};
use crate::support::quoted;

pub static DESCRIPTOR: Descriptor = Descriptor {
    own_keys: "seeds",
    seconds: 10.0,
    memory_mb: Some(1024),
    own_solver: Some(own_solver),
    rules: |_| Ok(Rules { contest: Some(&CONTEST), ..Rules::built_in(Knights) }),
    failed_score: -1.0,
    runs_smallest_first: false,
};

static CONTEST: Contest = Contest {
    class: "KnightsAndPawns",
    cpp_main: include_str!("knights/main.cpp"),
    java_main: include_str!("knights/BivalentMain.java"),
    python_main: include_str!("knights/main.py"),
    source_mb: 1,
    binary_mb: 1,
    build_time: Duration::from_secs(30),
};

fn own_solver(seconds: Option<f64>) -> Vec<String> {
    let mut words = vec!["knights".to_owned(), "solve".to_owned()];
    if let Some(limit) = seconds {
        // The judge's clock starts before the solver's, and a busy machine is late to wake it.
        let time = (0.99 * limit - 0.03).max(0.5 * limit);
        words.extend(["--time".to_owned(), format!("{:.3}", time.max(0.001))]);
    }
    words
}

#[derive(Clone, Copy)]
struct Knights;

impl Inputs for Knights {
    fn prepare(&self, case: &mut Case, _scratch: &Path) -> anyhow::Result<()> {
        let (board, density) = board_and_density(&case.origin)?;
        let (height, width) = (board.height(), board.width());
        case.shape = Shape { height, width, size: (height * width) as u64, density };
        Ok(())
    }

    fn write_input(&self, _: &Case, origin: &Origin, job: &mut Job) -> anyhow::Result<()> {
        Ok(fs::write(job.input(), board_and_density(origin)?.0.to_string())?)
    }
}

impl Protocol for Knights {
    fn task(&self, command: &[OsString], _: &Case, job: &mut Job) -> anyhow::Result<Task> {
        // An answer is as long as its board, even where CRLF doubles a single column.
        let max_bytes = MEGABYTE.max(2 * job.input().metadata()?.len());
        Ok(Task { whole: Whole::AfterRows, ..on_input(command, job, max_bytes) })
    }
}

impl Check for Knights {
    fn check(&self, _: &Attempt, job: &mut Job) -> anyhow::Result<Grade> {
        let (board, output) = (read(&job.input())?, fs::read(job.warden.output())?);
        let placement = match read_answer(&board, &output) {
            Ok(placement) => placement,
            Err(flaw) => return Ok(rejection(&board, flaw)),
        };
        let grade = match check(&board, &placement) {
            Ok(knights) => Grade::accepted(knights as f64),
            Err(why) => Grade::rejected(Verdict::WrongAnswer, why),
        };
        Ok(Grade { placement: placement.rows(), ..grade })
    }
}

fn read(path: &Path) -> anyhow::Result<Board> {
    Ok(Board::read(open_text(path)?)?)
}

fn board_and_density(origin: &Origin) -> anyhow::Result<(Board, f64)> {
    match origin {
        Origin::Seed(seed) => Ok(generate(*seed).map(|made| (made.board, made.density))?),
        Origin::File(path) => {
            let board = read(path).with_context(|| malformed(path))?;
            let density = board.pawn_count() as f64 / (board.height() * board.width()) as f64;
            Ok((board, density))
        }
        _ => bail!("a board comes from a seed or a file"),
    }
}

fn rejection(board: &Board, flaw: Flaw) -> Grade {
    let (height, board_width) = (board.height(), board.width());
    let line = |row: usize| row + 2;
    let reason = match flaw {
        Flaw::OnPawn(cell) => return Grade::rejected(Verdict::WrongAnswer, Fault::OnPawn { cell }),
        Flaw::NoOutput => "no output".to_owned(),
        Flaw::NoCount(text) => {
            let start = quoted(text.as_bytes());
            format!("line 1: expected the number of rows, {height}, but found {start}")
        }
        Flaw::WrongCount(count) => format!("line 1: {count} rows, but the board has {height}"),
        Flaw::MissingRow(row) => format!("the output ends after {row} of {height} rows"),
        Flaw::WrongWidth { row, width } => {
            format!(
                "line {}: {width} characters, but the board has {board_width} columns",
                line(row)
            )
        }
        Flaw::Stray { cell, letter } => format!(
            "line {}: column {} holds {letter:?}, not '.' or 'K'",
            line(cell.row),
            cell.column + 1
        ),
    };
    Grade::rejected(Verdict::BadFormat, reason)
}
