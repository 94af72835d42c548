//! The heuristic search. `docs/knights.md` tells how it works.

mod anneal;
mod batch;
mod crew;
mod draft;
mod evolve;
mod field;
mod finish;
mod fuse;
mod kernel;
mod plan;
mod price;
mod random;
mod region;
mod reheat;
mod repair;
mod run;
#[cfg(test)]
mod tests;
#[cfg(feature = "tuning")]
pub(crate) mod throughput;
pub(crate) mod tuning;
mod worm;

use bivalent_rules::Grid;

use self::crew::Crew;
use self::draft::Draft;
use self::field::Field;
use self::plan::Plan;
use self::tuning::Table;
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

/// Hears of the best valid placement: its knights, and a way to copy it.
pub(crate) type Report<'a> = dyn FnMut(&Budget<'_>, usize, &dyn Fn() -> Grid<bool>) + 'a;

/// Spends what is left of `budget`, and returns a valid placement no worse than a valid start.
pub(crate) fn improve(
    task: &Task<'_>,
    budget: &mut Budget<'_>,
    report: &mut Report<'_>,
) -> Grid<bool> {
    let field = Field::new(task.needs);
    let crew = Crew::new(task.backend, task.threads, task.rng, Table::current());
    let mut plan = Plan { task, field: &field, crew, best: Draft::bare(&field), report };
    plan.follow(budget);
    field.to_grid(&plan.best.cells)
}
