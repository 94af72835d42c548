//! The board as the search sees it: one padded array, in which a knight's move is a fixed offset.

use bivalent_rules::{Cell, Grid};

use crate::reduce::{CLOSED, MOVES, Needs};

/// Closed cells around the board, so that no move leaves the array or wraps to another row.
const MARGIN: usize = 2;

pub(super) struct Field {
    pub height: usize,
    pub width: usize,
    stride: usize,
    moves: [isize; 8],
    pub needs: Vec<i8>,
}

/// A rectangle of the board.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) struct Window {
    pub top: usize,
    pub left: usize,
    pub height: usize,
    pub width: usize,
}

impl Field {
    pub fn closed(height: usize, width: usize) -> Self {
        let stride = width + MARGIN;
        let moves = MOVES.map(|(down, right)| down * stride as isize + right);
        let cells = (height + 2 * MARGIN) * stride + 2 * MARGIN;
        Self { height, width, stride, moves, needs: vec![CLOSED; cells] }
    }

    pub fn new(board: &Needs) -> Self {
        let width = board.width();
        let mut field = Self::closed(board.height(), width);
        for (row, needs) in board.rows().enumerate() {
            let first = field.index(Cell { row, column: 0 });
            field.needs[first..first + width].copy_from_slice(needs);
        }
        field
    }

    /// The share of the open cells that attack a pawn.
    pub fn pawn_contact(&self) -> f64 {
        let count = |needs: &[i8]| self.needs.iter().filter(|need| needs.contains(need)).count();
        count(&[0, 1]) as f64 / count(&[0, 1, 2]).max(1) as f64
    }

    pub fn index(&self, cell: Cell) -> usize {
        (cell.row + MARGIN) * self.stride + cell.column + MARGIN
    }

    #[inline]
    pub fn targets(&self, index: usize) -> [usize; 8] {
        self.moves.map(|offset| index.wrapping_add_signed(offset))
    }

    /// The four cells that share a side with one.
    pub fn beside(&self, index: usize) -> [usize; 4] {
        [index - self.stride, index - 1, index + 1, index + self.stride]
    }

    /// The longer side of the least rectangle that holds these cells.
    pub fn span(&self, indices: &[usize]) -> usize {
        let side = |line: &dyn Fn(usize) -> usize| {
            let lines = indices.iter().map(|&index| line(index));
            lines.clone().max().zip(lines.min()).map_or(0, |(last, first)| last - first + 1)
        };
        side(&|index| index / self.stride).max(side(&|index| index % self.stride))
    }

    pub fn whole(&self) -> Window {
        Window { top: 0, left: 0, height: self.height, width: self.width }
    }

    /// The indices of each row of a window.
    pub fn rows(&self, window: Window) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let Window { top, left, height, width } = window;
        let (first, stride) = (self.index(Cell { row: top, column: left }), self.stride);
        (0..height).map(move |row| first + row * stride..first + row * stride + width)
    }

    pub fn to_grid(&self, knights: &[u8]) -> Grid<bool> {
        let cells = self.rows(self.whole()).flat_map(|row| &knights[row]);
        Grid::from_values(self.width, cells.map(|&knight| knight != 0).collect())
    }
}
