//! Partition crossover (Whitley, Hains and Howe, 2009; Tinós, Whitley and Chicano, 2015).
//!
//! The cells where two placements differ fall into *patches*: two cells are in one patch if they are
//! a knight's move apart, or both attack a knight that the placements share. No knight's attacks
//! depend on two patches, so each is taken from the better side on its own. One pass thus finds the
//! best of 2^patches offspring.

use super::bitboard::Bitboard;
use super::tile::Tile;
use crate::bits::ones;

/// No gain in knights pays for a broken knight at this price.
pub(super) const FORBIDDEN: f64 = 1e9;

/// Measured against the annealer, like every other unit of work.
const WORK_PER_ROW: u64 = 400;
const WORK_PER_VISIT: u64 = 100;

/// A placement on a tile. Invariant: `broken` holds its knights that attack too many or too few.
#[derive(Clone, PartialEq, Debug)]
pub(super) struct Individual {
    pub knights: Bitboard,
    pub broken: Bitboard,
}

impl Individual {
    pub fn new(tile: &Tile, knights: Bitboard) -> Self {
        Self { broken: tile.broken(&knights), knights }
    }

    /// Takes each patch of `other` that is no worse, with broken knights at `price`. Returns the work.
    pub fn cross(&mut self, other: &Self, tile: &Tile, price: f64) -> u64 {
        let mut patches = Patches::between(&self.knights, &other.knights, tile);
        for row in tile.rows() {
            while patches.grow_from(row) {
                let (mut knights, mut broken) = (0, 0);
                for row in ones(patches.rows) {
                    let gain = |ours: &Bitboard, theirs: &Bitboard| {
                        let count =
                            |set: &Bitboard| (set[row] & patches.patch[row]).count_ones() as i32;
                        count(theirs) - count(ours)
                    };
                    knights += gain(&self.knights, &other.knights);
                    if (self.broken[row] | other.broken[row]) & patches.patch[row] != 0 {
                        broken += gain(&self.broken, &other.broken);
                    }
                }
                let is_taken = f64::from(knights) >= price * f64::from(broken);
                for row in ones(patches.rows) {
                    let patch = std::mem::take(&mut patches.patch[row]);
                    if is_taken {
                        self.knights[row] ^= patch & (self.knights[row] ^ other.knights[row]);
                        self.broken[row] ^= patch & (self.broken[row] ^ other.broken[row]);
                    }
                }
            }
        }
        debug_assert_eq!(self.broken, tile.broken(&self.knights));
        WORK_PER_ROW * tile.rows().len() as u64 + WORK_PER_VISIT * patches.visits
    }
}

/// Finds the patches one at a time, by a flood fill that advances a whole row at once.
struct Patches {
    differing: Bitboard,
    /// The knights of either side that are in no patch yet.
    unseen: Bitboard,
    /// Cells of the patch whose neighbours are still to be looked at.
    frontier: Bitboard,
    /// The differing cells of the patch and the shared knights that they attack.
    patch: Bitboard,
    /// A bit for each row that the patch has.
    rows: u128,
    visits: u64,
}

impl Patches {
    fn between(ours: &Bitboard, theirs: &Bitboard, tile: &Tile) -> Self {
        Self {
            differing: Bitboard::from_rows(tile.rows().map(|row| ours[row] ^ theirs[row])),
            unseen: Bitboard::from_rows(tile.rows().map(|row| ours[row] | theirs[row])),
            frontier: Bitboard::EMPTY,
            patch: Bitboard::EMPTY,
            rows: 0,
            visits: 0,
        }
    }

    /// Fills the patch, which must be empty, from a differing cell of `row`, if one is left.
    #[inline(always)]
    fn grow_from(&mut self, mut row: usize) -> bool {
        let left = self.differing[row] & self.unseen[row];
        if left == 0 {
            return false;
        }
        self.frontier[row] = 1 << left.trailing_zeros();
        self.unseen[row] ^= self.frontier[row];
        let mut waiting = 1u128 << row;
        self.rows = 0;
        while waiting != 0 {
            // Round and round, so that a row gathers many cells between visits.
            let below = waiting & (!0 << row);
            let bit = if below == 0 { waiting } else { below };
            row = bit.trailing_zeros() as usize;
            waiting ^= 1 << row;
            self.rows |= 1 << row;
            self.visits += 1;
            let cells = std::mem::take(&mut self.frontier[row]);
            self.patch[row] |= cells;
            let differing = cells & self.differing[row];
            let mut reached = 0u32;
            for (target, aside) in [(0, 1), (1, 2), (3, 2), (4, 1)] {
                let beside = |cells: u128| cells << aside | cells >> aside;
                let at = row + target - 2;
                // Two shared knights do not link: their attack on each other never changes.
                let new =
                    self.unseen[at] & (beside(differing) | beside(cells) & self.differing[at]);
                self.unseen[at] ^= new;
                self.frontier[at] |= new;
                reached |= u32::from(new != 0) << target;
            }
            waiting |= u128::from(reached) << (row - 2);
        }
        true
    }
}
