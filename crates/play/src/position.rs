//! What the page sends, and what it gets back to draw.

use std::fmt::Display;

use axum::http::StatusCode;
use bivalent_pictures::knights::{is_safe, marks};
use bivalent_rules::Grid;
use bivalent_rules::knights::{Board, Placement, Rejection, check};
use serde::{Deserialize, Serialize};

use crate::MAX_SIDE;

/// A status, and a sentence for the user.
pub type Refusal = (StatusCode, String);

pub fn refuse(reason: impl Display) -> Refusal {
    (StatusCode::BAD_REQUEST, reason.to_string())
}

/// A board and a placement, in any form that the commands read. A blank placement has no knights.
#[derive(Deserialize)]
pub struct Texts {
    board: String,
    placement: String,
}

impl Texts {
    pub fn read(&self) -> Result<Position, Refusal> {
        let board = self.board.parse().map_err(|error| refuse(format!("the board, {error}")))?;
        let placement = (!self.placement.trim().is_empty())
            .then(|| Placement::read_leniently(self.placement.as_bytes()))
            .transpose()
            .map_err(|error| refuse(format!("the placement, {error}")))?;
        Position::new(board, placement).map_err(refuse)
    }
}

/// A board that fits the page, and a placement of its size.
pub struct Position {
    pub board: Board,
    pub placement: Placement,
}

/// A position with the checker's verdict.
#[derive(Serialize)]
pub struct View {
    board: String,
    placement: String,
    height: usize,
    width: usize,
    /// Row by row: a digit for a piece's index in the art, `+` if safe to add, `.` otherwise.
    cells: String,
    pawns: usize,
    knights: usize,
    safe: usize,
    /// The index in `cells` of each knight that breaks the rules.
    broken: Vec<usize>,
    /// The contest's raw score.
    score: i64,
    /// What is wrong with the first broken knight.
    reason: Option<String>,
}

impl Position {
    pub fn new(board: Board, placement: Option<Placement>) -> Result<Self, String> {
        let (height, width) = (board.height(), board.width());
        if height.max(width) > MAX_SIDE {
            return Err(format!(
                "the board is {height} x {width}, but the page takes sides of up to {MAX_SIDE}"
            ));
        }
        let placement = placement
            .unwrap_or_else(|| Placement::from_grid(Grid::from_fn(height, width, |_| false)));
        match check(&board, &placement) {
            Err(size @ Rejection::WrongSize { .. }) => Err(size.to_string()),
            _ => Ok(Self { board, placement }),
        }
    }

    pub fn view(&self) -> View {
        let Self { board, placement } = self;
        let marks = marks(board, Some(placement)).expect("a position's sizes agree");
        let letter = |cell| match marks[cell].piece() {
            Some(piece) => char::from(b'0' + piece),
            None if is_safe(&marks, cell) => '+',
            None => '.',
        };
        let cells: String = marks.cells().map(letter).collect();
        let verdict = check(board, placement);
        let faults = if let Err(Rejection::Faults(faults)) = &verdict { &faults[..] } else { &[] };
        let broken = faults.iter().map(|fault| fault.cell());
        View {
            board: board.to_string(),
            placement: placement.to_string(),
            height: board.height(),
            width: board.width(),
            pawns: board.pawn_count(),
            knights: placement.knight_count(),
            safe: cells.matches('+').count(),
            cells,
            broken: broken.map(|cell| cell.row * board.width() + cell.column).collect(),
            reason: faults.first().map(ToString::to_string),
            score: verdict.map_or(-1, |knights| knights as i64),
        }
    }
}
