//! The knights contest's protocol, as strict as the official tester: a count line, then that many
//! rows. A line ends in LF or CRLF, and whatever follows the rows is not read.

use bivalent_rules::Cell;
use bivalent_rules::knights::{Board, Placement};

/// Why an answer is no placement for its board. Rows count from 0.
#[derive(Debug, Clone, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Flaw {
    NoOutput,
    /// The first line, which is no count.
    NoCount(String),
    WrongCount(usize),
    MissingRow(usize),
    WrongWidth {
        row: usize,
        width: usize,
    },
    Stray {
        cell: Cell,
        letter: char,
    },
    OnPawn(Cell),
}

/// The number that a count line states, without its line ending.
pub(crate) fn count(line: &str) -> Option<usize> {
    line.parse::<i32>().ok()?.try_into().ok()
}

/// Reads an answer, and stops at the flaw that the official tester would meet first.
pub fn read_answer(board: &Board, answer: &[u8]) -> Result<Placement, Flaw> {
    let text = String::from_utf8_lossy(answer);
    let mut lines = text.lines();
    let first = lines.next().ok_or(Flaw::NoOutput)?;
    let height = count(first).ok_or_else(|| Flaw::NoCount(first.to_owned()))?;
    if height != board.height() {
        return Err(Flaw::WrongCount(height));
    }
    let mut rows = Vec::new();
    for row in 0..height {
        let line = lines.next().ok_or(Flaw::MissingRow(row))?;
        let width = line.chars().count();
        if width != board.width() {
            return Err(Flaw::WrongWidth { row, width });
        }
        for (column, letter) in line.chars().enumerate() {
            let cell = Cell { row, column };
            match letter {
                'K' if board.has_pawn(cell) => return Err(Flaw::OnPawn(cell)),
                'K' | '.' => {}
                _ => return Err(Flaw::Stray { cell, letter }),
            }
        }
        rows.push(line);
    }
    Ok(Placement::from_rows(&rows).expect("the rows have the board's size and only K and ."))
}
