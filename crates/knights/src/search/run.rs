//! The schedule for one field: evolve, reheat at a rising price of faults, repair, and polish.

use super::anneal::blend;
use super::crew::Crew;
use super::draft::Draft;
use super::evolve::evolve;
use super::field::Field;
use super::fuse::FORBIDDEN;
use super::reheat::reheat;
use super::repair::{lift_broken, repair};
use crate::budget::Budget;

/// Hears of the best valid draft, and says whether it is good enough to stop at.
pub(super) type Watch<'a> = dyn FnMut(&Budget<'_>, &Draft) -> bool + 'a;

pub(super) struct Run<'a, 'w> {
    pub crew: &'a mut Crew,
    pub field: &'a Field,
    /// Always valid.
    pub best: Draft,
    pub watch: &'a mut Watch<'w>,
}

impl Run<'_, '_> {
    fn goes_on(&mut self, budget: &mut Budget<'_>) -> bool {
        !(self.watch)(budget, &self.best) && !budget.is_over()
    }

    /// Spends the budget on a draft that owes nothing to the best one.
    pub fn afresh(&mut self, budget: &mut Budget<'_>) {
        if self.goes_on(budget) {
            let draft =
                budget.share(self.crew.tuning.a, |budget| evolve(self.crew, self.field, budget));
            budget.share(1.0, |budget| self.refine(draft, budget));
        }
    }

    /// Spends the budget on `draft`, which may have faults.
    pub fn refine(&mut self, mut draft: Draft, budget: &mut Budget<'_>) {
        let (t, field) = (self.crew.tuning, self.field);
        let mut failures = 0;
        while self.goes_on(budget) {
            let done = budget.fraction();
            let strictness = done / t.b;
            let is_strict = strictness >= 1.0;
            let price = if is_strict {
                FORBIDDEN
            } else {
                blend(t.price, t.price1, strictness * strictness)
            };
            let faults = draft.faults;
            if faults > 0 && self.crew.random.between(0.0, 1.0) < if is_strict { 0.8 } else { t.rs }
            {
                repair(self.crew, field, &mut draft, price, failures, budget);
                failures =
                    if draft.faults < faults { 0 } else { failures + usize::from(is_strict) };
            } else {
                reheat(self.crew, field, &mut draft, price, done, budget);
            }
            if draft.faults == 0 && (is_strict || draft.knights > self.best.knights) {
                self.crew.fuser.keep_best(field, &mut self.best, &draft);
            }
        }
        lift_broken(field, &mut draft);
        self.crew.fuser.keep_best(field, &mut self.best, &draft);
    }
}
