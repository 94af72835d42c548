//! What each cell shows: its piece, a knight's chain, and whether the checker rejects it.

use bivalent_rules::knights::{Board, Placement, Rejection, check};
use bivalent_rules::{Cell, Grid};

/// How many colours the chains share.
pub(super) const HUES: u8 = 6;

/// Rows down and columns right.
pub(super) const MOVES: [(isize, isize); 8] = Board::KNIGHT_MOVES;

/// What a cell shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// Nothing.
    Free,
    /// A pawn.
    Pawn,
    /// A knight that keeps the rules. Such knights have one hue if they attack each other.
    Knight {
        /// Which colour, counted from 0.
        hue: u8,
    },
    /// A knight that the checker rejects.
    Broken,
}

/// Marks every cell. Only a placement of the wrong size is an error.
pub fn marks(board: &Board, placement: Option<&Placement>) -> Result<Grid<Mark>, Rejection> {
    let piece = |cell| if board.has_pawn(cell) { Mark::Pawn } else { Mark::Free };
    let mut marks = Grid::from_fn(board.height(), board.width(), piece);
    let Some(placement) = placement else { return Ok(marks) };
    match check(board, placement) {
        Ok(_) => {}
        Err(Rejection::Faults(faults)) => {
            faults.iter().for_each(|fault| marks[fault.cell()] = Mark::Broken);
        }
        Err(size) => return Err(size),
    }
    let mut chain = Vec::new();
    for first in marks.cells() {
        chain.push(first);
        while let Some(cell) = chain.pop() {
            if placement.has_knight(cell) && marks[cell] == Mark::Free {
                marks[cell] = Mark::Knight { hue: hue(first) };
                chain.extend(targets(&marks, cell).map(|(_, target)| target));
            }
        }
    }
    Ok(marks)
}

/// Whether a knight added at `cell` would attack two pieces, and give no knight more than two.
pub fn is_safe(marks: &Grid<Mark>, cell: Cell) -> bool {
    let pieces =
        |from| targets(marks, from).map(|(_, to)| to).filter(|&to| marks[to] != Mark::Free);
    let has_room = |piece| marks[piece] == Mark::Pawn || pieces(piece).count() < 2;
    marks[cell] == Mark::Free && pieces(cell).count() == 2 && pieces(cell).all(has_room)
}

/// The cells a knight's move away, each with its index in [`MOVES`].
pub(super) fn targets(marks: &Grid<Mark>, from: Cell) -> impl Iterator<Item = (usize, Cell)> {
    MOVES.into_iter().enumerate().filter_map(move |(index, (down, right))| {
        let row = from.row.checked_add_signed(down)?;
        let column = from.column.checked_add_signed(right)?;
        (row < marks.height() && column < marks.width()).then_some((index, Cell { row, column }))
    })
}

/// It depends on the chain's first cell alone, so an edit recolours no other chain.
fn hue(first: Cell) -> u8 {
    let place = (first.row as u32) << 16 | first.column as u32;
    let scattered = u64::from(place.wrapping_mul(0x9e37_79b9));
    ((scattered * u64::from(HUES)) >> 32) as u8
}
