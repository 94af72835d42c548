//! Breeds a generation: copies of one placement are warmed and cooled again, each with its own noise.
//!
//! This is simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) without detailed balance: each
//! kind of flip has its own tuned rate. *Coldness* stands for the inverse temperature: each barrier
//! is linear in it, with the table's `_hot` value at 0 and its `_cold` value at 1.

use std::borrow::Borrow;
use std::ops::Range;

use super::bitboard::Bitboard;
use super::kernel::{Barriers, Bits, Kernel, SHEETS, Shape};
use super::random::Random;
use super::tile::Tile;
use crate::Backend;
use crate::tuning::{Tuning, blend};

/// Blank rows under each copy, so that no knight attacks into the next.
const GAP: usize = 2;
/// Measured, like every other unit of work.
const WORK_PER_WORD: u64 = 14;
/// The steps in which the temperature falls.
const STAGES: usize = 24;
/// Enough to place nearly every knight that fits, and lift nearly every needless one.
const FROZEN_SWEEPS: usize = 3;
/// What copying to the sheets and back costs.
const COPY_SWEEPS: usize = 8;

/// Holds a coldness, and then quenches.
#[derive(Clone, Copy)]
pub(super) struct Cooling {
    pub coldness: f64,
    /// The share of the sweeps that the quench takes.
    pub quench: f64,
    pub sweeps: usize,
}

impl Cooling {
    fn barriers(&self, tuning: &Tuning, done: f64) -> Barriers {
        let quenched = (1.0 - (1.0 - done) / self.quench).max(0.0);
        let coldness = blend(self.coldness, tuning.quench_depth, quenched);
        Barriers {
            branch: blend(tuning.branch_hot, tuning.branch_cold, coldness),
            sprout: blend(tuning.sprout_hot, tuning.sprout_cold, coldness),
            graft: blend(tuning.graft_hot, tuning.graft_cold, coldness),
            retreat: blend(tuning.retreat_hot, tuning.retreat_cold, coldness),
            shed: blend(tuning.shed_hot, tuning.shed_cold, coldness),
            yielding: blend(tuning.yielding_hot, tuning.yielding_cold, coldness),
            rare: blend(tuning.rare_hot, tuning.rare_cold, coldness),
        }
    }
}

/// How copies of a tile are stacked on a sheet.
#[derive(Clone, Copy)]
pub(super) struct Stack {
    height: usize,
    width: usize,
    shape: Shape,
    copies: usize,
}

impl Stack {
    pub fn new(height: usize, width: usize) -> Self {
        let stack = |shape: Shape| Self {
            height,
            width,
            shape,
            copies: (shape.height() + GAP) / (height + GAP),
        };
        let stacks = Shape::all_holding(height, width).map(stack);
        // Twice the children are worth less than twice the sweeps.
        let cost = |stack: &Self| 64 * stack.shape.words().pow(2) / stack.copies;
        stacks.min_by_key(cost).expect("a tile fits")
    }

    pub fn work_per_sweep(&self) -> u64 {
        WORK_PER_WORD * self.shape.words() as u64
    }

    /// For each piece of a copy's rows: its index in a bitboard, its columns and its first cell in the bits.
    fn pieces(&self, copy: usize) -> impl Iterator<Item = (usize, Range<usize>, usize)> {
        let rows = Bitboard::rows(self.height).zip(copy * (self.height + GAP)..);
        rows.flat_map(move |(row, on_sheet)| {
            let pieces = self.shape.pieces(on_sheet).take_while(|piece| piece.0.start < self.width);
            pieces.map(move |(columns, first)| (row, columns, first))
        })
    }

    /// Asks `cells` for each copy.
    fn pack<B: Borrow<Bitboard>>(&self, mut cells: impl FnMut() -> B) -> Bits {
        let mut bits = Bits::new(self.shape.words());
        for copy in 0..self.copies {
            let cells = cells();
            self.pieces(copy).for_each(|(row, columns, first)| {
                let piece = (cells.borrow()[row] >> columns.start) as u64;
                bits.add(first, piece & ((1 << columns.len()) - 1));
            });
        }
        bits
    }

    fn unpack(&self, bits: &Bits, copy: usize) -> Bitboard {
        let mut cells = Bitboard::EMPTY;
        self.pieces(copy).for_each(|(row, columns, first)| {
            cells[row] |= u128::from(bits.get(first) & ((1 << columns.len()) - 1)) << columns.start;
        });
        cells
    }
}

pub(super) struct Annealer {
    stack: Stack,
    kernel: Kernel,
}

impl Annealer {
    pub fn new(backend: Backend, tile: &Tile) -> Self {
        let stack = Stack::new(tile.window.height, tile.window.width);
        let rules =
            [&tile.needs_one, &tile.needs_none, &tile.free].map(|cells| stack.pack(|| cells));
        Self { stack, kernel: Kernel::new(backend, stack.shape, rules) }
    }

    pub fn load(&mut self, parent: &Bitboard) {
        self.kernel.load(0..SHEETS, &self.stack.pack(|| parent));
    }

    /// Loads a copy of `parent` that has gone through `change` for each child, except on the first sheet.
    pub fn load_varied(&mut self, parent: &Bitboard, mut change: impl FnMut(&mut Bitboard)) {
        self.load(parent);
        for sheet in 1..SHEETS {
            let bits = self.stack.pack(|| {
                let mut child = parent.clone();
                change(&mut child);
                child
            });
            self.kernel.load(sheet..sheet + 1, &bits);
        }
    }

    /// Turns what is loaded into the [`Self::children`]. Returns the work.
    pub fn anneal(&mut self, cooling: Cooling, tuning: &Tuning, random: &mut Random) -> u64 {
        for stage in 0..STAGES {
            let sweeps = cooling.sweeps * (stage + 1) / STAGES - cooling.sweeps * stage / STAGES;
            let barriers = cooling.barriers(tuning, (stage as f64 + 0.5) / STAGES as f64);
            self.kernel.sweep(barriers, sweeps, random.next());
        }
        self.kernel.sweep(Barriers::FROZEN, FROZEN_SWEEPS, 0);
        self.stack.work_per_sweep() * (cooling.sweeps + FROZEN_SWEEPS + COPY_SWEEPS) as u64
    }

    /// One for each copy on each sheet: at least four.
    pub fn children(&self) -> impl Iterator<Item = Bitboard> {
        (0..SHEETS).flat_map(move |sheet| {
            let bits = self.kernel.knights(sheet);
            (0..self.stack.copies).map(move |copy| self.stack.unpack(&bits, copy))
        })
    }
}
