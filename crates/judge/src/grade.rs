//! Judging one program on one case.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::bail;
use bivalent_rules::knights::{self, Board, Fault};
use bivalent_rules::trees;

use crate::cases::{Case, Source, open};
use crate::process::{Ending, Input, Limits, MEGABYTE, Outcome, Task, Warden, Whole};
use crate::program::Program;
use crate::protocol::{Flaw, read_answer};
use crate::run::{Judged, Verdict};

/// More than a `Case #i: Impossible` line takes.
const VERDICT_LINE_BYTES: u64 = 64;
const QUOTED_LETTERS: usize = 40;

/// A score, or a verdict and its reason.
type Grade = Result<i64, (Verdict, String)>;

pub(crate) fn judge(
    warden: &mut Warden,
    program: &Program,
    case: &Case,
    limits: Limits,
) -> anyhow::Result<Judged> {
    let output = warden.output();
    let mut run = |input, whole, max_output_bytes| {
        let command = program.command.clone();
        let task = Task { command, input, whole, limits, max_output_bytes, shows_errors: false };
        warden.run(&task).map(|outcome| (failure(&outcome, &task), outcome))
    };
    let (outcome, grade, failed_score) = match &case.source {
        Source::Seed(seed) => {
            let board = knights::generate(*seed)?.board;
            let (failure, outcome) =
                run(Input::Text(board.to_string()), Whole::AfterRows, MEGABYTE)?;
            let grade = match failure {
                Some(failure) => Err(failure),
                None => grade_knights(&board, &fs::read(output)?),
            };
            (outcome, grade, -1)
        }
        Source::File { path, grids, .. } => {
            // An answer is as long as its input, even where CRLF doubles a single column.
            let room = 2 * open(path)?.metadata()?.len() + VERDICT_LINE_BYTES * grids + MEGABYTE;
            let (failure, outcome) = run(Input::File(path.clone()), Whole::AtExit, room)?;
            let grade = match failure {
                Some(failure) => Err(failure),
                None => grade_trees(path, &output)?,
            };
            (outcome, grade, 0)
        }
    };
    let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
    let megabytes = |bytes: u64| (bytes * 10).div_ceil(MEGABYTE) as f64 / 10.0;
    let (verdict, score, reason) = match grade {
        Ok(score) => (Verdict::Accepted, score, None),
        Err((verdict, reason)) => (verdict, failed_score, Some(reason)),
    };
    Ok(Judged {
        case: case.name.clone(),
        program: program.name.clone(),
        verdict,
        score: score as f64,
        seconds: seconds(outcome.time),
        cpu_seconds: outcome.cpu_time.map(seconds),
        peak_memory_mb: outcome.peak_bytes.map(megabytes),
        reason,
        shape: case.shape,
        input_sha1: case.sha1().cloned(),
        data: Default::default(),
        grid: Vec::new(),
    })
}

/// The verdict on a run whose answer need not be read.
fn failure(outcome: &Outcome, task: &Task) -> Option<(Verdict, String)> {
    let Limits { seconds, memory_mb, .. } = task.limits;
    Some(match &outcome.ending {
        Ending::Answered => return None,
        Ending::Crashed(status) if outcome.last_words.is_empty() => {
            (Verdict::Crashed, status.clone())
        }
        Ending::Crashed(status) => (Verdict::Crashed, format!("{status}: {}", outcome.last_words)),
        Ending::TimeLimit => (Verdict::TimeLimit, format!("not done within {} s", seconds?)),
        Ending::MemoryLimit => (Verdict::MemoryLimit, format!("over {} MB resident", memory_mb?)),
        Ending::OutputLimit => {
            (Verdict::OutputLimit, format!("over {} bytes of output", task.max_output_bytes))
        }
    })
}

fn grade_knights(board: &Board, answer: &[u8]) -> Grade {
    let placement = read_answer(board, answer).map_err(|flaw| rejection(board, flaw))?;
    let knights = knights::check(board, &placement);
    knights.map(|knights| knights as i64).map_err(|why| (Verdict::WrongAnswer, why.to_string()))
}

fn rejection(board: &Board, flaw: Flaw) -> (Verdict, String) {
    let (height, board_width) = (board.height(), board.width());
    let line = |row: usize| row + 2;
    let reason = match flaw {
        Flaw::OnPawn(cell) => return (Verdict::WrongAnswer, Fault::OnPawn { cell }.to_string()),
        Flaw::NoOutput => "no output".to_owned(),
        Flaw::NoCount(text) => {
            let start: String = text.chars().take(QUOTED_LETTERS).collect();
            format!("line 1: expected the number of rows, {height}, but found {start:?}")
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
    (Verdict::BadFormat, reason)
}

fn grade_trees(input: &Path, output: &Path) -> anyhow::Result<Grade> {
    let verdict = trees::check_file(open(input)?, open(output)?, None);
    Ok(match verdict {
        trees::Verdict::Accepted { .. } => Ok(1),
        trees::Verdict::WrongAnswer { .. } => Err((Verdict::WrongAnswer, verdict.to_string())),
        trees::Verdict::WrongFormat(_) => Err((Verdict::BadFormat, verdict.to_string())),
        _ => bail!("cannot check the answer to {}: {verdict}", input.display()),
    })
}
