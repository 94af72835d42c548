//! The schedule for one region: evolve, mend in cycles, and polish.

use super::anneal::blend;
use super::crew::Crew;
use super::draft::Draft;
use super::evolve::Evolution;
use super::field::Field;
use super::finish::make_valid;
use super::price::Prices;
use super::reheat::reheat;
use super::repair::repair;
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
        let Evolution { draft, mut prices, .. } = evolution;
        let best =
            budget.share(tuning.cycles_share, |budget| self.cycles(draft, &mut prices, budget));
        budget.share(1.0, |budget| self.polish(best, budget))
    }

    /// Mending is a lottery, fault by fault. So each cycle lets faults into the best draft again
    /// where they pay, and mends them anew.
    fn cycles(&mut self, draft: Draft, prices: &mut Prices, budget: &mut Budget<'_>) -> Draft {
        let tuning = self.crew.tuning;
        let sweeps = self.crew.work_left(budget) as f64 / self.field.whole().shape.area() as f64;
        let cycles = (sweeps / tuning.cycle_sweeps).clamp(1.0, tuning.most_cycles) as u32;
        let mut best =
            budget.share(1.0 / f64::from(cycles), |budget| self.cycle(draft, prices, budget));
        for left in (1..cycles).rev() {
            let found = budget
                .share(1.0 / f64::from(left), |budget| self.cycle(best.clone(), prices, budget));
            self.crew.fuser.keep_best(self.field, &mut best, &found);
        }
        best
    }

    fn cycle(&mut self, mut draft: Draft, prices: &mut Prices, budget: &mut Budget<'_>) -> Draft {
        budget.share(self.crew.tuning.mend_share, |budget| self.mend(&mut draft, prices, budget));
        make_valid(self.crew, self.field, &mut draft, budget);
        budget.share(1.0, |budget| self.polish(draft, budget))
    }

    fn mend(&mut self, draft: &mut Draft, prices: &mut Prices, budget: &mut Budget<'_>) {
        let (tuning, field) = (self.crew.tuning, self.field);
        while self.goes_on(Some(draft), budget) {
            let done = budget.fraction();
            prices.base = blend(tuning.mend_first_price, tuning.mend_last_price, done * done);
            let repairs = blend(tuning.repair_first_share, tuning.repair_last_share, done);
            if draft.faults > 0 && self.crew.random.between(0.0, 1.0) < repairs {
                repair(self.crew, field, draft, prices, budget);
            } else {
                reheat(self.crew, field, draft, prices, done * tuning.mend_share, budget);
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
