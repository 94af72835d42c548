//! A set of a tile's cells, as one `u128` for each row.

use std::ops::{Index, IndexMut, Range};

/// Blank rows above and below, so that no knight's move leaves the array.
const MARGIN: usize = 2;
/// With the margins, a `u128` has a bit for each row.
pub(super) const MAX_SIDE: usize = 128 - 2 * MARGIN;

/// Bit `c` of a row is column `c`.
#[derive(Clone, PartialEq, Debug)]
pub(super) struct Bitboard([u128; 128]);

impl Bitboard {
    pub const EMPTY: Self = Self([0; _]);

    /// The indices of the rows of a tile of this height.
    pub fn rows(height: usize) -> Range<usize> {
        MARGIN..MARGIN + height
    }

    pub fn from_rows(rows: impl Iterator<Item = u128>) -> Self {
        let mut bitboard = Self::EMPTY;
        bitboard.0[MARGIN..].iter_mut().zip(rows).for_each(|(own, row)| *own = row);
        bitboard
    }

    /// For each of a knight's eight moves, the cells of a row from which it lands in the set.
    pub fn attackers(&self, row: usize) -> [u128; 8] {
        let [a, b, c, d] = [self[row - 2], self[row + 2], self[row - 1], self[row + 1]];
        [a << 1, a >> 1, b << 1, b >> 1, c << 2, c >> 2, d << 2, d >> 2]
    }
}

/// These columns of a row.
pub(super) fn row_mask(columns: Range<usize>) -> u128 {
    (1 << columns.end) - (1 << columns.start)
}

// No index is past the end: the remainder only spares the inner loops a bounds check.
impl Index<usize> for Bitboard {
    type Output = u128;

    #[inline(always)]
    fn index(&self, row: usize) -> &u128 {
        &self.0[row % 128]
    }
}

impl IndexMut<usize> for Bitboard {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut u128 {
        &mut self.0[row % 128]
    }
}
