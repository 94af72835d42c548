//! The schedule for one region: evolve, mend at a rising price of faults, and polish.

use super::anneal::blend;
use super::crew::Crew;
use super::draft::Draft;
use super::evolve::Evolution;
use super::field::Field;
use super::price::Prices;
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
        let tuning = self.crew.tuning;
        let mut evolution = Evolution::new(self.crew, self.field);
        budget.share(tuning.evolve_share, |budget| {
            evolution.advance(self.crew, budget);
            while self.goes_on(None, budget) {
                evolution.advance(self.crew, budget);
            }
        });
        let Evolution { mut draft, prices, .. } = evolution;
        budget.share(tuning.mend_share, |budget| self.mend(&mut draft, prices, budget));
        make_valid(self.crew, self.field, &mut draft, budget);
        budget.share(1.0, |budget| self.polish(draft, budget))
    }

    fn mend(&mut self, draft: &mut Draft, mut prices: Prices, budget: &mut Budget<'_>) {
        let (tuning, field) = (self.crew.tuning, self.field);
        while self.goes_on(Some(draft), budget) {
            let done = budget.fraction();
            prices.base = blend(tuning.mend_first_price, tuning.mend_last_price, done * done);
            let repairs = blend(tuning.repair_first_share, tuning.repair_last_share, done);
            if draft.faults > 0 && self.crew.random.between(0.0, 1.0) < repairs {
                repair(self.crew, field, draft, &prices, budget);
            } else {
                reheat(self.crew, field, draft, &prices, done * tuning.mend_share, budget);
            }
        }
    }

    /// Improves `best` by patches that add no fault.
    pub fn polish(&mut self, mut best: Draft, budget: &mut Budget<'_>) -> Draft {
        let mut draft = best.clone();
        while self.goes_on(Some(&best), budget) {
            reheat(
                self.crew,
                self.field,
                &mut draft,
                &Prices::FORBIDDEN,
                budget.fraction(),
                budget,
            );
            self.crew.fuser.keep_best(self.field, &mut best, &draft);
        }
        best
    }
}
