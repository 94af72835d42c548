//! Where the cells of a sheet lie in the kernel's words.
//!
//! A sheet is cut into 64 equal blocks, in reading order, and bit `b` of every word belongs to block
//! `b`. So a word holds the same cell of each block, and its targets are whole words too.

use std::ops::Range;

/// In a smaller block, two cells of one word would share a target.
pub(super) const LEAST_COLUMNS: usize = 5;
/// And a sweep must be done with one halo before it needs those rows.
pub(super) const LEAST_ROWS: usize = 6;
/// Blank columns after each row, so that no knight attacks around the edge.
const GAP: usize = 2;

/// The size of a block.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Shape {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// The blocks that lie side by side.
    pub(super) across: usize,
}

impl Shape {
    /// For each number of blocks side by side, the smallest shape that holds a board.
    pub fn all_holding(height: usize, width: usize) -> impl Iterator<Item = Self> {
        (1..=32)
            .map(move |across| Self {
                rows: height.div_ceil(64 / across).max(LEAST_ROWS),
                columns: (width + GAP).div_ceil(across).max(LEAST_COLUMNS),
                across,
            })
            .filter(|shape| shape.columns < 64)
    }

    pub fn words(self) -> usize {
        self.rows * self.columns
    }

    /// The rows of the whole sheet.
    pub fn height(self) -> usize {
        self.rows * (64 / self.across)
    }

    /// The part of a row that lies in each block: its columns, and where it begins in the [`super::Bits`].
    pub fn pieces(self, row: usize) -> impl Iterator<Item = (Range<usize>, usize)> {
        let Self { rows, columns, across } = self;
        let first = row / rows * across * self.words() + row % rows * columns;
        (0..across).map(move |at| (at * columns..(at + 1) * columns, first + at * self.words()))
    }
}
