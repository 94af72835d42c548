//! The vector annealer. It works on four *sheets* at once: separate placements on one board, a bit a cell.

mod bits;
mod flip;
mod lanes;
mod noise;
mod shape;
mod sweep;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(super) use bits::Bits;
pub(super) use noise::Barriers;
pub(super) use shape::Shape;

use crate::Backend;

/// Twice as many gain less than twice the sweeps do.
pub(super) const SHEETS: usize = 4;
/// A knight's reach. So many rows above and below a block's own stand in for its neighbours'.
const HALO: usize = 2;

/// One word of each sheet.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
#[repr(C, align(32))]
struct Plane([u64; SHEETS]);

/// The cells of one word, on one or more sheets.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
#[repr(C)]
struct State<T> {
    knights: T,
    /// The pieces that each cell attacks, in binary from the lowest bit. Eight count as none.
    attacks: [T; 3],
}

/// One word of the board, which is the same on every sheet.
#[derive(Clone, Copy, Default)]
struct Rules<T> {
    needs_one: T,
    needs_none: T,
    /// The cells that may flip.
    free: T,
}

/// Invariant: `rules` has the words of a block in reading order, and `states` has them between halos.
pub(super) struct Kernel {
    backend: Backend,
    shape: Shape,
    rules: Vec<Rules<u64>>,
    states: Vec<State<Plane>>,
    /// Whether the states' attacks are those of their knights.
    is_counted: bool,
}

impl Kernel {
    pub fn new(backend: Backend, shape: Shape, rules: [Bits; 3]) -> Self {
        let [needs_one, needs_none, free] = rules.map(|bits| bits.deal());
        let rules = |word: usize| Rules {
            needs_one: needs_one[word],
            needs_none: needs_none[word],
            free: free[word],
        };
        let rules = (0..shape.words()).map(rules).collect();
        let states = vec![State::default(); shape.words() + 2 * HALO * shape.columns];
        Self { backend, shape, rules, states, is_counted: false }
    }

    /// Puts these knights on some sheets.
    pub fn load(&mut self, sheets: Range<usize>, knights: &Bits) {
        let block = self.block();
        for (state, word) in self.states[block].iter_mut().zip(knights.deal()) {
            state.knights.0[sheets.clone()].fill(word);
        }
        self.is_counted = false;
    }

    pub fn knights(&self, sheet: usize) -> Bits {
        let words = self.states[self.block()].iter().map(|state| state.knights.0[sheet]);
        Bits::gather(&Vec::from_iter(words))
    }

    /// Offers every free cell `sweeps` flips.
    pub fn sweep(&mut self, barriers: Barriers, sweeps: usize, seed: u64) {
        if !std::mem::replace(&mut self.is_counted, true) {
            self.count();
        }
        let Self { backend, shape, rules, states, .. } = self;
        let coins = barriers.map(noise::tosses);
        lanes::sweep_on(*backend, sweep::Job { shape: *shape, rules, states, coins, sweeps, seed });
    }

    fn count(&mut self) {
        let (Shape { columns, across, .. }, block) = (self.shape, self.block());
        let knights = Vec::from_iter(self.states[block.clone()].iter().map(|state| state.knights));
        let (width, words) = (columns as isize, knights.len() as isize);
        for (word, (state, rules)) in self.states[block].iter_mut().zip(&self.rules).enumerate() {
            state.attacks = [rules.needs_one, rules.needs_none, 0].map(|pawns| Plane([pawns; _]));
            for (down, right) in crate::reduce::MOVES {
                let aside = sweep::blocks_past((word % columns) as isize + right, width);
                let target = word as isize + (down - aside) * width + right;
                let below = sweep::blocks_past(target, words);
                let blocks = aside + below * across as isize;
                let Plane(targets) = knights[(target - below * words) as usize];
                let mut carry = targets.map(|word| word << (-blocks).max(0) >> blocks.max(0));
                for Plane(bits) in &mut state.attacks {
                    for (bit, carry) in bits.iter_mut().zip(&mut carry) {
                        (*bit, *carry) = (*bit ^ *carry, *bit & *carry);
                    }
                }
            }
        }
    }

    /// The states between the halos.
    fn block(&self) -> Range<usize> {
        let halo = HALO * self.shape.columns;
        halo..halo + self.shape.words()
    }
}
