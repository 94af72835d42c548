//! Work on the tiles of a draft, on as many at once as there are threads.

use super::anneal::Stack;
use super::bitboard::Bitboard;
use super::draft::Draft;
use super::evolution::Evolution;
use super::field::{Field, Window};
use super::fusion::Individual;
use super::random::Random;
use super::tile::{Cover, Tile};
use crate::Backend;
use crate::budget::Budget;
use crate::tuning::Tuning;

/// What cutting a cell out of the board and pasting it back costs.
const WORK_PER_CELL: u64 = 15;

/// What all steps of a search have in common.
pub(super) struct Workshop<'a> {
    pub field: &'a Field,
    pub tuning: &'a Tuning,
    pub backend: Backend,
    pub threads: usize,
    pub random: Random,
}

impl Workshop<'_> {
    /// So many workshops, each with its own random numbers.
    pub fn divide(&mut self, parts: usize) -> Vec<Self> {
        (0..parts).map(|_| Self { random: self.random.fork(), ..*self }).collect()
    }

    /// What `step` makes of the knights that `draft` has in each window, all at once. It is told the
    /// window's place in the list.
    pub fn evolve(
        &mut self,
        windows: &[Window],
        draft: &Draft,
        budget: &mut Budget<'_>,
        step: impl Fn(usize, &mut Evolution<'_>, &mut Individual, &mut Budget<'_>) + Sync,
    ) -> Vec<(Tile, Bitboard)> {
        let jobs = (0..windows.len()).map(|at| (at, self.random.fork())).collect();
        budget.spread(jobs, |(at, random), budget| {
            let (tile, knights) = Tile::cut(self.field, draft, windows[at]);
            let sweeps = budget.work_left() as f64 / work_of_sweep(&tile.window);
            budget.spend(WORK_PER_CELL * (tile.window.height * tile.window.width) as u64);
            let mut parent = Individual::new(&tile, knights);
            step(at, &mut Evolution::new(&tile, self.backend, sweeps, random), &mut parent, budget);
            (tile, parent.knights)
        })
    }

    /// As [`Self::evolve`], and the draft takes the results.
    pub fn evolve_in_place(
        &mut self,
        windows: &[Window],
        draft: &mut Draft,
        budget: &mut Budget<'_>,
        step: impl Fn(usize, &mut Evolution<'_>, &mut Individual, &mut Budget<'_>) + Sync,
    ) {
        for (tile, knights) in self.evolve(windows, draft, budget, step) {
            tile.paste(&knights, self.field, draft);
        }
    }
}

/// The windows that so many threads take at once.
pub(super) fn batches(tiles: &Cover, threads: usize) -> Vec<&[Window]> {
    tiles.iter().flat_map(|group| group.chunks(threads)).collect()
}

/// Of one sweep over each of the tiles.
pub(super) fn work_per_sweep(tiles: &Cover) -> f64 {
    tiles.iter().flatten().map(work_of_sweep).sum()
}

fn work_of_sweep(window: &Window) -> f64 {
    Stack::new(window.height, window.width).work_per_sweep() as f64
}
