//! The contest's protocol, as strict as the official tester: a count line, then that many rows.
//! As in Java's `readLine`, a line ends in LF, CR or CRLF. Whatever follows the rows is not read.

use std::io::{self, BufRead};

use super::{Board, Placement};
use crate::{Cell, Grid};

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

/// How far the reading of an answer came.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// The count line, and as many lines more.
    Whole,
    /// A first line that is no count.
    NoCount,
    /// The stream ended first.
    Ended,
}

/// Moves an answer from a solver's pipe to `text`, and waits for no byte after its last line end.
pub fn take_answer(pipe: &mut impl BufRead, text: &mut Vec<u8>) -> io::Result<Arrival> {
    if !take_line(pipe, text)? {
        return Ok(Arrival::Ended);
    }
    let first = String::from_utf8_lossy(text);
    let Some(rows) = count(first.trim_end_matches(['\r', '\n'])) else {
        return Ok(Arrival::NoCount);
    };
    for _ in 0..rows {
        if !take_line(pipe, text)? {
            return Ok(Arrival::Ended);
        }
    }
    Ok(Arrival::Whole)
}

/// Whether a line end came before the stream's.
fn take_line(pipe: &mut impl BufRead, text: &mut Vec<u8>) -> io::Result<bool> {
    loop {
        let arrived = pipe.fill_buf()?;
        if arrived.is_empty() {
            return Ok(false);
        }
        // The LF of a CRLF that arrived in two parts ends no second line.
        let skipped = usize::from(text.ends_with(b"\r") && arrived[0] == b'\n');
        let end = (skipped..arrived.len()).find(|&at| matches!(arrived[at], b'\r' | b'\n'));
        let length = end.map_or(arrived.len(), |at| {
            at + if arrived[at..].starts_with(b"\r\n") { 2 } else { 1 }
        });
        text.extend_from_slice(&arrived[..length]);
        pipe.consume(length);
        if end.is_some() {
            return Ok(true);
        }
    }
}

/// The number that a count line states, without its line ending.
fn count(line: &str) -> Option<usize> {
    line.parse::<i32>().ok()?.try_into().ok()
}

/// Reads an answer, and stops at the flaw that the official tester would meet first.
pub fn read_answer(board: &Board, answer: &[u8]) -> Result<Placement, Flaw> {
    let text = plain_text(answer);
    let (height, mut lines) = count_and_rows(&text)?;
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

/// The knights that stand within the board, even in an answer with a flaw. It is for showing them.
pub fn legible_knights(board: &Board, answer: &[u8]) -> Placement {
    let text = plain_text(answer);
    let rows = count_and_rows(&text).into_iter().flat_map(|(_, rows)| rows).take(board.height());
    let rows = Vec::from_iter(rows.map(|row| Vec::from_iter(row.chars().take(board.width()))));
    let is_knight =
        |Cell { row, column }| rows.get(row).and_then(|row| row.get(column)) == Some(&'K');
    Placement::from_grid(Grid::from_fn(board.height(), board.width(), is_knight))
}

fn plain_text(answer: &[u8]) -> String {
    String::from_utf8_lossy(answer).replace("\r\n", "\n")
}

fn count_and_rows(text: &str) -> Result<(usize, impl Iterator<Item = &str>), Flaw> {
    let mut lines = text.split_terminator(['\n', '\r']);
    let first = lines.next().ok_or(Flaw::NoOutput)?;
    Ok((count(first).ok_or_else(|| Flaw::NoCount(first.to_owned()))?, lines))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_ends_with_its_rows_however_it_arrives() {
        let board = Board::from_rows(&["..", ".."]).unwrap();
        for end in ["\n", "\r", "\r\n"] {
            let answer = ["2", "K.", ".K", ""].join(end);
            for chunk_bytes in 1..=answer.len() {
                let sent = answer.clone() + "more";
                let mut pipe = io::BufReader::with_capacity(chunk_bytes, sent.as_bytes());
                let mut text = Vec::new();
                assert_eq!(take_answer(&mut pipe, &mut text).unwrap(), Arrival::Whole);
                assert_eq!(text.trim_ascii_end(), answer.trim_end().as_bytes());
                assert_eq!(read_answer(&board, &text).unwrap().rows(), ["K.", ".K"]);
            }
        }
        assert_eq!(read_answer(&board, b"2\n\r..\n"), Err(Flaw::WrongWidth { row: 0, width: 0 }));
    }
}
