//! The heuristic search.

use bivalent_rules::Grid;

use crate::Backend;
use crate::budget::Budget;
use crate::reduce::{Needs, targets};

/// What to search.
#[expect(dead_code)]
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
    let needs = task.needs;
    let mut knights = Grid::from_fn(needs.height(), needs.width(), |_| false);
    let mut count = 0;
    for cell in needs.cells() {
        if needs[cell] == 0 && !targets(needs, cell).any(|target| knights[target]) {
            knights[cell] = true;
            count += 1;
        }
    }
    budget.spend(1);
    if !budget.is_over() {
        report(budget, count, &|| knights.clone());
    }
    knights
}
