//! The schedule for one region: evolve, mend at a rising price of faults, and polish.

use super::anneal::blend;
use super::crew::Crew;
use super::draft::Draft;
use super::evolve::Evolution;
use super::field::Field;
use super::fuse::FORBIDDEN;
use super::reheat::reheat;
use super::repair::{make_valid, repair};
use crate::budget::Budget;

/// Hears of the run's best draft, if it has one, and says whether the search has enough.
pub(super) type Watch<'a> = dyn FnMut(&Budget<'_>, Option<&Draft>) -> bool + 'a;

pub(super) struct Run<'a, 'w> {
    pub crew: &'a mut Crew,
    pub field: &'a Field,
    pub watch: &'a mut Watch<'w>,
}

impl Run<'_, '_> {
    fn goes_on(&mut self, best: Option<&Draft>, budget: &mut Budget<'_>) -> bool {
        !(self.watch)(budget, best) && !budget.is_over()
    }

    /// Makes a new draft. It is valid, unless a pinned knight could not be satisfied.
    pub fn afresh(&mut self, budget: &mut Budget<'_>) -> Draft {
        let t = self.crew.tuning;
        self.crew.fuser.weights.clear();
        let mut evolution = Evolution::new(self.crew, self.field);
        budget.share(t.a, |budget| {
            evolution.advance(self.crew, budget);
            while self.goes_on(None, budget) {
                evolution.advance(self.crew, budget);
            }
        });
        let mut draft = evolution.draft;
        budget.share(t.b, |budget| self.mend(&mut draft, budget));
        make_valid(self.crew, self.field, &mut draft, budget);
        budget.share(1.0, |budget| self.polish(draft, budget))
    }

    fn mend(&mut self, draft: &mut Draft, budget: &mut Budget<'_>) {
        let (t, field) = (self.crew.tuning, self.field);
        while self.goes_on(Some(draft), budget) {
            let done = budget.fraction();
            let price = blend(t.price, t.price1, done * done);
            if draft.faults > 0 && self.crew.random.between(0.0, 1.0) < blend(t.rs, t.rs1, done) {
                repair(self.crew, field, draft, price, budget);
            } else {
                reheat(self.crew, field, draft, price, done * t.b, budget);
            }
            self.crew.fuser.weigh(
                field,
                draft,
                t.ws1 * (budget.fraction() - done),
                0.0,
                t.wr as usize,
            );
        }
    }

    /// Improves `best` by patches that add no fault.
    pub fn polish(&mut self, mut best: Draft, budget: &mut Budget<'_>) -> Draft {
        let mut draft = best.clone();
        while self.goes_on(Some(&best), budget) {
            reheat(self.crew, self.field, &mut draft, FORBIDDEN, budget.fraction(), budget);
            self.crew.fuser.keep_best(self.field, &mut best, &draft);
        }
        best
    }
}
