//! The checker. It is the trusted part, so it stays plain and shares no counting with the solver.

use super::{Board, Placement};
use crate::Cell;

/// A knight that breaks the rules.
///
/// ```
/// # use bivalent_rules as bivalent;
/// use bivalent::knights::{Rejection, check};
///
/// let Err(Rejection::Faults(faults)) = check(&"..".parse()?, &".K".parse()?) else { panic!() };
/// assert_eq!(faults[0].cell().column, 1);
/// assert_eq!(faults[0].to_string(), "the knight at row 1, column 2 attacks 0 pieces, not 2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It stands on a pawn.
    #[error("the knight at {cell} stands on a pawn")]
    OnPawn {
        /// Where it stands.
        cell: Cell,
    },
    /// It attacks more or fewer than two pieces.
    #[error("the knight at {cell} attacks {pieces} piece{}, not 2", if *pieces == 1 { "" } else { "s" })]
    Attacks {
        /// Where it stands.
        cell: Cell,
        /// How many pieces it attacks.
        pieces: usize,
    },
}

impl Fault {
    /// Where the knight stands.
    pub fn cell(&self) -> Cell {
        match *self {
            Self::OnPawn { cell } | Self::Attacks { cell, .. } => cell,
        }
    }
}

/// Why a placement scores -1.
///
/// ```
/// # use bivalent_rules as bivalent;
/// use bivalent::knights::{Rejection, check};
///
/// let verdict = check(&"...".parse()?, &"..".parse()?);
/// assert!(matches!(verdict, Err(Rejection::WrongSize { width: 2, .. })));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// It is not of the board's size.
    #[error("the placement is {height} x {width}, but the board is {board_height} x {board_width}")]
    WrongSize {
        /// The placement's rows.
        height: usize,
        /// The placement's columns.
        width: usize,
        /// The board's rows.
        board_height: usize,
        /// The board's columns.
        board_width: usize,
    },
    /// Every knight that breaks the rules, row by row.
    #[error("{}", first_and_count(.0))]
    Faults(Vec<Fault>),
}

fn first_and_count(faults: &[Fault]) -> String {
    match faults {
        [] => String::new(),
        [only] => only.to_string(),
        [first, ..] => format!("{first} ({} knights break the rules)", faults.len()),
    }
}

/// The raw score of a valid placement: its number of knights.
///
/// ```
/// # use bivalent_rules as bivalent;
/// let (board, placement) = ("P..\n...\n...".parse()?, ".KK\nK.K\nKKK".parse()?);
/// assert_eq!(bivalent::knights::check(&board, &placement), Ok(7));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check(board: &Board, placement: &Placement) -> Result<usize, Rejection> {
    let (height, width) = (placement.height(), placement.width());
    let (board_height, board_width) = (board.height(), board.width());
    if (height, width) != (board_height, board_width) {
        return Err(Rejection::WrongSize { height, width, board_height, board_width });
    }
    let mut faults = Vec::new();
    for cell in board.grid().cells().filter(|&cell| placement.has_knight(cell)) {
        let pieces = attacked_pieces(board, placement, cell);
        if board.has_pawn(cell) {
            faults.push(Fault::OnPawn { cell });
        } else if pieces != 2 {
            faults.push(Fault::Attacks { cell, pieces });
        }
    }
    if faults.is_empty() { Ok(placement.knight_count()) } else { Err(Rejection::Faults(faults)) }
}

fn attacked_pieces(board: &Board, placement: &Placement, from: Cell) -> usize {
    let has_piece = |target| board.has_pawn(target) | placement.has_knight(target);
    attacked_cells(board, from).map(|target| usize::from(has_piece(target))).sum()
}

pub(super) fn attacked_cells(board: &Board, from: Cell) -> impl Iterator<Item = Cell> {
    Board::KNIGHT_MOVES.into_iter().filter_map(move |(down, right)| {
        // A step off the top or the left wraps to a huge number, which is off the board too.
        let row = from.row.wrapping_add_signed(down);
        let column = from.column.wrapping_add_signed(right);
        (row < board.height() && column < board.width()).then_some(Cell { row, column })
    })
}
