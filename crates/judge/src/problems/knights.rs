//! Knights and pawns, on the contest's boards or the user's.

use std::fs;
use std::path::Path;

use anyhow::{Context, bail};
use bivalent_files::open_text;
use bivalent_rules::knights::protocol::{Flaw, read_answer};
use bivalent_rules::knights::{Board, Fault, check, generate};

use super::{Attempt, Grade, Rules, quoted};
use crate::cases::{Case, Origin};
use crate::process::{MEGABYTE, Warden, Whole};
use crate::run::{Shape, Verdict};

pub struct Knights;

impl Rules for Knights {
    fn recognize(&self, path: &Path) -> anyhow::Result<()> {
        read(path).map(drop)
    }

    fn prepare(&self, case: &mut Case, _scratch: &Path) -> anyhow::Result<()> {
        let (board, density) = board_and_density(&case.origin)?;
        let (height, width) = (board.height(), board.width());
        case.shape = Shape { height, width, size: (height * width) as u64, density };
        Ok(())
    }

    fn write_input(&self, origin: &Origin, to: &Path, _: &mut Warden) -> anyhow::Result<()> {
        Ok(fs::write(to, board_and_density(origin)?.0.to_string())?)
    }

    fn whole(&self) -> Whole {
        Whole::AfterRows
    }

    fn max_output_bytes(&self, input: &Path) -> anyhow::Result<u64> {
        // An answer is as long as its board, even where CRLF doubles a single column.
        Ok(MEGABYTE.max(2 * input.metadata()?.len()))
    }

    fn check(&self, attempt: &Attempt, warden: &mut Warden) -> anyhow::Result<Grade> {
        let board = read(attempt.input)?;
        Ok(match read_answer(&board, &fs::read(warden.output())?).map(|it| check(&board, &it)) {
            Ok(Ok(knights)) => Grade::accepted(knights as f64),
            Ok(Err(why)) => Grade::rejected(Verdict::WrongAnswer, why),
            Err(flaw) => rejection(&board, flaw),
        })
    }
}

fn read(path: &Path) -> anyhow::Result<Board> {
    Ok(Board::read(open_text(path)?)?)
}

fn board_and_density(origin: &Origin) -> anyhow::Result<(Board, f64)> {
    match origin {
        Origin::Seed(seed) => Ok(generate(*seed).map(|made| (made.board, made.density))?),
        Origin::File(path) => {
            let board = read(path).with_context(|| path.display().to_string())?;
            let density = board.pawn_count() as f64 / (board.height() * board.width()) as f64;
            Ok((board, density))
        }
        Origin::Suite(_) => bail!("knights has no suite"),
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
