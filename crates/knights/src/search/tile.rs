//! A tile: a part of the board that is small enough for bitboards, searched as a board of its own.
//! Any contest board is a single tile.
//!
//! Where a tile ends inside the board, its two outer lines are a *rim* that stays as it is, and each
//! knight there keeps its number of attacks. So a valid placement on the tile fits the board.

use std::ops::Range;

use super::bitboard::{Bitboard, row_mask};
use super::draft::Draft;
use super::field::{Field, Window};
use super::fusion::Individual;

/// A knight's reach.
const RIM: usize = 2;
/// Between the rims of neighbours lie eight lines that both can change, so no seam stays.
const OVERLAP: usize = 2 * RIM + 8;

pub(super) struct Tile {
    pub window: Window,
    pub needs_one: Bitboard,
    pub needs_none: Bitboard,
    /// The cells that may change.
    pub free: Bitboard,
}

/// Windows in four groups, within which none overlap.
pub(super) type Cover = [Vec<Window>; 4];

/// Windows of at most `side` that cover the board. Their borders move with `round`.
pub(super) fn cover(board: &Field, side: usize, round: usize) -> Cover {
    let spans = |length: usize| {
        let count = match length {
            _ if length <= side => 1,
            _ => {
                let fewest = (length - OVERLAP).div_ceil(side - OVERLAP);
                fewest + round % (2 + fewest / 3)
            }
        };
        let size = (length + (count - 1) * OVERLAP).div_ceil(count);
        (0..count)
            .map(move |index| (index * (length - size) / (count - 1).max(1), size))
            .enumerate()
    };
    let mut groups = [const { Vec::new() }; 4];
    for (down, (top, height)) in spans(board.height) {
        for (across, (left, width)) in spans(board.width) {
            groups[down % 2 * 2 + across % 2].push(Window { top, left, height, width });
        }
    }
    groups
}

impl Tile {
    /// The tile at `window`, and the knights that `draft` has on it.
    pub fn cut(board: &Field, draft: &Draft, window: Window) -> (Self, Bitboard) {
        let inner = |first: usize, size: usize, whole: usize| {
            RIM * usize::from(first > 0)..size - RIM * usize::from(first + size < whole)
        };
        let rows = inner(window.top, window.height, board.height);
        let columns = row_mask(inner(window.left, window.width, board.width));
        let knights = knights_in(board, draft, window);
        let mut needs_one = pack(board, window, &board.needs, |need| need == 1);
        let mut needs_none = pack(board, window, &board.needs, |need| need == 0);
        let mut free = pack(board, window, &board.needs, |need| need >= 0);
        for (at, row) in Bitboard::rows(window.height).enumerate() {
            let inside = if rows.contains(&at) { columns } else { 0 };
            let [one, two, _] = count_to_three([0; 3], knights.attackers(row));
            let pinned = knights[row] & !inside;
            needs_one[row] = needs_one[row] & inside | pinned & one & !two;
            needs_none[row] = needs_none[row] & inside | pinned & !one;
            free[row] &= inside;
        }
        (Self { window, needs_one, needs_none, free }, knights)
    }

    /// The share of the free cells that attack a pawn.
    pub fn pawn_contact(&self) -> f64 {
        let count = |cells: &Bitboard| -> u32 {
            self.rows().map(|row| (cells[row] & self.free[row]).count_ones()).sum()
        };
        f64::from(count(&self.needs_one) + count(&self.needs_none))
            / f64::from(count(&self.free).max(1))
    }

    /// Puts `knights` in place of those that `draft` has on the free cells.
    pub fn paste(&self, knights: &Bitboard, board: &Field, draft: &mut Draft) {
        for (row, indices) in self.rows().zip(board.rows(self.window)) {
            for (column, index) in indices.enumerate() {
                if self.free[row] >> column & 1 == 1 {
                    draft.set(index, knights[row] >> column & 1 == 1);
                }
            }
        }
    }

    /// `theirs` on the free cells, within the rim of `ours`.
    pub fn overlay(&self, ours: &Bitboard, theirs: &Bitboard) -> Individual {
        let rows =
            self.rows().map(|row| ours[row] & !self.free[row] | theirs[row] & self.free[row]);
        Individual::new(self, Bitboard::from_rows(rows))
    }

    /// The indices of the tile's rows in a bitboard.
    pub fn rows(&self) -> Range<usize> {
        Bitboard::rows(self.window.height)
    }

    /// The knights that do not attack exactly two pieces.
    pub fn broken(&self, knights: &Bitboard) -> Bitboard {
        Bitboard::from_rows(self.rows().map(|row| {
            let pawns = [self.needs_none[row] | self.needs_one[row], self.needs_none[row], 0];
            let [_, two, three] = count_to_three(pawns, knights.attackers(row));
            knights[row] & (three | !two)
        }))
    }
}

pub(super) fn knights_in(board: &Field, draft: &Draft, window: Window) -> Bitboard {
    pack(board, window, &draft.cells, |knight| knight != 0)
}

/// Adds `attackers` to the cells that attack at least one, two and three pieces.
fn count_to_three(counts: [u128; 3], attackers: [u128; 8]) -> [u128; 3] {
    attackers
        .into_iter()
        .fold(counts, |[one, two, three], more| [one | more, two | one & more, three | two & more])
}

/// The cells of a window whose value `holds`.
fn pack<T: Copy>(
    board: &Field,
    window: Window,
    values: &[T],
    holds: impl Fn(T) -> bool,
) -> Bitboard {
    Bitboard::from_rows(board.rows(window).map(|indices| {
        values[indices].iter().rev().fold(0, |row, &value| row << 1 | u128::from(holds(value)))
    }))
}
