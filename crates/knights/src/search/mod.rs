//! The heuristic search. `docs/knights.md` tells how it works.

mod anneal;
mod batch;
mod crew;
mod draft;
mod evolve;
mod field;
mod fuse;
mod kernel;
mod random;
mod reheat;
mod repair;
mod run;
pub(crate) mod tuning;

use bivalent_rules::Grid;

use self::crew::Crew;
use self::draft::Draft;
use self::field::Field;
use self::run::Run;
use self::tuning::Tuning;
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
    let crew = &mut Crew::new(task.backend, task.threads, task.rng, Tuning::current());
    let watch = &mut |budget: &Budget<'_>, best: &Draft| {
        report(budget, best.knights, &|| field.to_grid(&best.cells));
        best.knights >= task.enough
    };
    let mut run = Run { crew, field: &field, best: Draft::empty(&field), watch };
    if let Some(start) = task.start {
        let start = Draft::from_grid(&field, start);
        if start.faults == 0 {
            run.best = start.clone();
        }
        budget.share(0.25, |budget| run.refine(start, budget));
    }
    budget.share(run.crew.tuning.first_share, |budget| run.afresh(budget));
    run.afresh(budget);
    field.to_grid(&run.best.cells)
}
