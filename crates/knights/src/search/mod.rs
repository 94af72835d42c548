//! The heuristic search. `docs/knights.md` tells how it works.

mod anneal;
mod bitboard;
mod clearings;
mod cut;
mod draft;
mod evolution;
mod field;
mod frames;
mod fusion;
mod kernel;
mod mend;
mod mutation;
mod random;
mod round;
mod schedule;
mod start;
#[cfg(feature = "tuning")]
pub(crate) mod steps;
#[cfg(test)]
mod tests;
mod tile;
mod workshop;
mod worm;

use bivalent_rules::{Cell, Grid};

use crate::Backend;
use crate::budget::Budget;
use crate::reduce::Needs;

/// What to search.
pub(crate) struct Task<'a> {
    pub needs: &'a Needs,
    /// Need not be valid. Its knights on closed cells are ignored.
    pub start: Option<&'a Grid<bool>>,
    /// The search ends once it has this many knights.
    pub enough: usize,
    pub threads: usize,
    pub rng: u64,
    pub backend: Backend,
}

/// Hears of the best valid placement: the overall fraction done, its knights, and a way to copy it.
pub(crate) type Report<'a> = dyn FnMut(f64, usize, &dyn Fn() -> Grid<bool>) + 'a;

/// Spends what is left of `budget`, and returns a valid placement no worse than a valid start.
pub(crate) fn improve(
    task: &Task<'_>,
    budget: &mut Budget<'_>,
    report: &mut Report<'_>,
) -> Grid<bool> {
    // Bitboards work a row at a time, so long rows are cheaper than many.
    if task.needs.height() <= task.needs.width() {
        return schedule::search(task, budget, report);
    }
    let (needs, start) = (transposed(task.needs), task.start.map(transposed));
    let task = Task { needs: &needs, start: start.as_ref(), ..*task };
    transposed(&schedule::search(&task, budget, &mut |fraction, knights, grid| {
        report(fraction, knights, &|| transposed(&grid()));
    }))
}

fn transposed<T: Copy>(grid: &Grid<T>) -> Grid<T> {
    Grid::from_fn(grid.width(), grid.height(), |cell| {
        grid[Cell { row: cell.column, column: cell.row }]
    })
}
