//! The vector annealer. It works on eight *sheets* at once: separate boards of one shape, a bit a cell.

mod lanes;
mod layout;
mod noise;
mod sweep;
#[cfg(test)]
mod tests;

pub(super) use layout::{stride_for, words_for};
pub(super) use noise::Heat;

use self::layout::Layout;
use crate::Backend;

pub(super) const SHEETS: usize = 8;

/// The bits of a cell's byte, as a sheet is loaded.
pub(super) mod flag {
    pub const KNIGHT: u8 = 1;
    pub const NEEDS_ONE: u8 = 2;
    pub const NEEDS_NONE: u8 = 4;
    /// The cell may flip.
    pub const FREE: u8 = 8;
}

/// One word of each sheet.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
#[repr(C, align(64))]
struct Plane([u64; SHEETS]);

#[derive(Clone, Default, PartialEq, Debug)]
#[repr(C)]
struct State {
    wants: Plane,
    spares: Plane,
}

#[derive(Clone, Default)]
struct Rules {
    needs_one: Plane,
    needs_none: Plane,
    free: Plane,
}

pub(super) struct Kernel {
    backend: Backend,
    layout: Layout,
    rules: Vec<Rules>,
    states: Vec<State>,
}

impl Kernel {
    pub fn new(backend: Backend, stride: usize, words: usize) -> Self {
        let (rules, states) = (vec![Rules::default(); words], vec![State::default(); words]);
        Self { backend, layout: Layout::new(stride, words), rules, states }
    }

    /// Fills a sheet from the [`flag`]s of its `64 * words` cells. Its last two rows must be blank,
    /// since a sheet wraps around. Faults show after the first sweep.
    pub fn load(&mut self, sheet: usize, cells: &[u8]) {
        let words = self.states.len();
        for (word, (step, turn)) in self.layout.words().enumerate() {
            let mut planes = [0u64; 4];
            for group in 0..8 {
                let bytes = u64::from_le_bytes(std::array::from_fn(|bit| {
                    cells[(8 * group + bit) * words + word]
                }));
                for (flag, plane) in planes.iter_mut().enumerate() {
                    // The product gathers the low bit of each byte in the top byte.
                    let gathered =
                        (bytes >> flag & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080);
                    *plane |= gathered >> 56 << (8 * group);
                }
            }
            let [knights, needs_one, needs_none, free] = planes;
            let (state, rules) = (&mut self.states[step], &mut self.rules[step]);
            state.wants.0[sheet] = knights.rotate_left(turn);
            state.spares.0[sheet] = knights.rotate_left(turn);
            rules.needs_one.0[sheet] = needs_one;
            rules.needs_none.0[sheet] = needs_none;
            rules.free.0[sheet] = free;
        }
    }

    /// Writes 1 for each cell of a sheet that holds a knight, and 0 for the others.
    pub fn read(&self, sheet: usize, cells: &mut [u8]) {
        let knights: Vec<u64> = (self.layout.words())
            .map(|(step, turn)| {
                let State { wants, spares } = &self.states[step];
                (wants.0[sheet] | spares.0[sheet]).rotate_right(turn)
            })
            .collect();
        for (bit, run) in cells.chunks_exact_mut(knights.len()).enumerate() {
            for (cell, word) in run.iter_mut().zip(&knights) {
                *cell = (word >> bit & 1) as u8;
            }
        }
    }

    /// Offers every free cell `sweeps` flips.
    pub fn sweep(&mut self, heat: Heat, sweeps: usize, seed: u64) {
        let Self { backend, layout, rules, states } = self;
        let coins = heat.coins();
        lanes::sweep_on(*backend, sweep::Job { layout, rules, states, coins, sweeps, seed });
    }
}
