//! Work on a draft, tile by tile, on as many tiles at once as there are threads.

use super::anneal::Stack;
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
    /// So many workshops that share the threads, each with its own random numbers.
    pub fn divide(&mut self, parts: usize) -> Vec<Self> {
        let threads = (self.threads / parts).max(1);
        (0..parts).map(|_| Self { threads, random: self.random.fork(), ..*self }).collect()
    }

    /// Lets `step` change the knights on each tile. The tiles share the budget equally: when some
    /// run late, the rest are shortened and none is left out.
    pub fn on_tiles(
        &mut self,
        tiles: &Cover,
        draft: &mut Draft,
        budget: &mut Budget<'_>,
        step: impl Fn(&mut Evolution<'_>, &mut Individual, &mut Budget<'_>) + Sync,
    ) {
        let Self { field, backend, threads, .. } = *self;
        let batches = Vec::from_iter(tiles.iter().flat_map(|group| group.chunks(threads)));
        let mut left: usize = tiles.iter().map(Vec::len).sum();
        for batch in batches {
            let share = batch.len() as f64 / left as f64;
            let work = budget.affordable() as f64 / left as f64;
            let jobs = batch.iter().map(|&window| (window, self.random.fork())).collect();
            let evolve = |(window, random): (Window, Random), budget: &mut Budget<'_>| {
                let (tile, knights) = Tile::cut(field, draft, window);
                budget.spend(WORK_PER_CELL * (window.height * window.width) as u64);
                let mut parent = Individual::new(&tile, knights);
                let sweeps = work / work_of_sweep(&window);
                step(&mut Evolution::new(&tile, backend, sweeps, random), &mut parent, budget);
                (tile, parent.knights)
            };
            let results = budget.share(share, |budget| budget.spread(jobs, evolve));
            results.iter().for_each(|(tile, knights)| tile.paste(knights, field, draft));
            left -= batch.len();
            if budget.is_cut_off() {
                return;
            }
        }
    }
}

/// Of one sweep over each of the tiles.
pub(super) fn work_per_sweep(tiles: &Cover) -> f64 {
    tiles.iter().flatten().map(work_of_sweep).sum()
}

fn work_of_sweep(window: &Window) -> f64 {
    Stack::new(window.height, window.width).work_per_sweep() as f64
}
