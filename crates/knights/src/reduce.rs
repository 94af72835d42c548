//! Reduction: the pawns are folded into what each cell needs, and hopeless cells are dropped.

use bivalent_rules::knights::Board;
use bivalent_rules::{Cell, Grid};

/// The need of a cell where no knight can stand.
pub(crate) const CLOSED: i8 = -1;

/// A knight's steps, down and right.
pub(crate) const MOVES: [(isize, isize); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

/// For each cell, how many *knights* a knight there must attack (0, 1 or 2), or [`CLOSED`].
pub(crate) type Needs = Grid<i8>;

/// The cells of `grid` that a knight on `from` attacks.
pub(crate) fn targets<T>(grid: &Grid<T>, from: Cell) -> impl Iterator<Item = Cell> + use<T> {
    let (height, width) = (grid.height(), grid.width());
    MOVES.into_iter().filter_map(move |(down, right)| {
        let row = from.row.wrapping_add_signed(down);
        let column = from.column.wrapping_add_signed(right);
        (row < height && column < width).then_some(Cell { row, column })
    })
}

/// Closes only cells that are empty in every valid placement.
pub(crate) fn reduce(board: &Board) -> Needs {
    let pawns = board.grid();
    close_hopeless(Grid::from_fn(board.height(), board.width(), |cell| {
        let attacked: i8 = targets(pawns, cell).map(|target| i8::from(pawns[target])).sum();
        if pawns[cell] { CLOSED } else { (2 - attacked).max(CLOSED) }
    }))
}

/// Closes each cell whose knight cannot get its partners, until none is left.
pub(crate) fn close_hopeless(mut needs: Needs) -> Needs {
    let mut doubtful = Vec::new();
    for first in needs.cells() {
        doubtful.push(first);
        while let Some(cell) = doubtful.pop() {
            // A knight of need 0 attacks no knight, so it is nobody's partner.
            let partners = || targets(&needs, cell).filter(|&target| needs[target] > 0);
            if needs[cell] > 0 && partners().count() < needs[cell] as usize {
                doubtful.extend(partners());
                needs[cell] = CLOSED;
            }
        }
    }
    needs
}
