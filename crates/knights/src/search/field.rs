//! The board as the search sees it: one padded array, in which a knight's move is a fixed offset.

use bivalent_rules::{Cell, Grid};

use super::batch::filling_height;
use super::kernel::stride_for;
use super::random::Random;
use crate::reduce::{CLOSED, MOVES, Needs};

/// Closed cells around the board, so that no move leaves the array or wraps to another row.
const MARGIN: usize = 2;

pub(super) struct Field {
    pub height: usize,
    pub width: usize,
    stride: usize,
    moves: [isize; 8],
    pub needs: Vec<i8>,
    /// 1 where a knight must stay, because one beyond the field counts on it.
    pub pinned: Vec<u8>,
}

/// A rectangle of the board.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) struct Window {
    pub top: usize,
    pub left: usize,
    pub shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) struct Shape {
    pub height: usize,
    pub width: usize,
}

impl Shape {
    pub fn area(self) -> usize {
        self.height * self.width
    }
}

impl Field {
    pub fn closed(shape: Shape) -> Self {
        let Shape { height, width } = shape;
        let stride = width + MARGIN;
        let moves = MOVES.map(|(down, right)| down * stride as isize + right);
        let cells = (height + 2 * MARGIN) * stride + 2 * MARGIN;
        Self { height, width, stride, moves, needs: vec![CLOSED; cells], pinned: vec![0; cells] }
    }

    pub fn new(board: &Needs) -> Self {
        let width = board.width();
        let mut field = Self::closed(Shape { height: board.height(), width });
        for (row, needs) in board.rows().enumerate() {
            let first = field.index(Cell { row, column: 0 });
            field.needs[first..first + width].copy_from_slice(needs);
        }
        field
    }

    /// The share of the open cells that attack a pawn.
    pub fn crowding(&self) -> f64 {
        let count = |needs: &[i8]| self.needs.iter().filter(|need| needs.contains(need)).count();
        count(&[0, 1]) as f64 / count(&[0, 1, 2]).max(1) as f64
    }

    pub fn index(&self, cell: Cell) -> usize {
        (cell.row + MARGIN) * self.stride + cell.column + MARGIN
    }

    pub fn cell(&self, index: usize) -> Cell {
        Cell {
            row: (index - MARGIN) / self.stride - MARGIN,
            column: (index - MARGIN) % self.stride,
        }
    }

    #[inline]
    pub fn targets(&self, index: usize) -> [usize; 8] {
        self.moves.map(|offset| index.wrapping_add_signed(offset))
    }

    pub fn whole(&self) -> Window {
        Window { top: 0, left: 0, shape: Shape { height: self.height, width: self.width } }
    }

    /// The indices of each row of a window.
    pub fn rows(&self, window: Window) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let Window { top, left, shape } = window;
        let (first, stride) = (self.index(Cell { row: top, column: left }), self.stride);
        (0..shape.height).map(move |row| first + row * stride..first + row * stride + shape.width)
    }

    /// The window of this shape, which must fit the board, whose middle is nearest to `centre`.
    pub fn window_at(&self, centre: Cell, shape: Shape) -> Window {
        let top = centre.row.saturating_sub(shape.height / 2).min(self.height - shape.height);
        let left = centre.column.saturating_sub(shape.width / 2).min(self.width - shape.width);
        Window { top, left, shape }
    }

    /// Centres reach past the edges, so that corners are covered about as often as the middle.
    pub fn random_window(&self, shape: Shape, random: &mut Random) -> Window {
        let mut along = |board: usize, window: usize| {
            random.below(board + window / 3).saturating_sub(window / 6)
        };
        let centre =
            Cell { row: along(self.height, shape.height), column: along(self.width, shape.width) };
        self.window_at(centre, shape)
    }

    /// A shape that fits the board, of about `side` squared cells, that wastes no room on a sheet.
    pub fn shape_near(&self, side: f64, random: &mut Random) -> Shape {
        let area = (side * side) as usize;
        let height = ((side * random.between(0.75, 1.33)) as usize).min(self.height);
        let width = (stride_for(area / height - 2) - 2).min(self.width);
        let height = (area / width).clamp(1, self.height);
        Shape { height: filling_height(Shape { height, width }).min(self.height), width }
    }

    pub fn to_grid(&self, knights: &[u8]) -> Grid<bool> {
        let cells = self.rows(self.whole()).flat_map(|row| &knights[row]);
        Grid::from_values(self.width, cells.map(|&knight| knight != 0).collect())
    }
}
