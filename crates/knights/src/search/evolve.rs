//! The first phase: copies of the whole board cool side by side. After each generation they are
//! fused into one, from which all go on, so every region continues from the copy that did best there.

use super::anneal::Schedule;
use super::crew::{Crew, Round};
use super::draft::Draft;
use super::field::Field;
use super::kernel::Heat;
use super::price::Prices;
use crate::budget::Budget;

const LEAST_SWEEPS: usize = 50;

pub(super) struct Evolution<'a> {
    field: &'a Field,
    round: Round,
    /// The last generation. It has a few faults.
    pub draft: Draft,
    pub prices: Prices,
}

impl<'a> Evolution<'a> {
    pub fn new(crew: &Crew, field: &'a Field) -> Self {
        let mut round = crew.round(field.whole().shape);
        round.windows = vec![field.whole(); round.slots()];
        Self {
            field,
            round,
            draft: Draft::bare(field),
            prices: Prices::flat(crew.tuning.evolve_price),
        }
    }

    /// One generation. The heat falls as `budget` is spent.
    pub fn advance(&mut self, crew: &mut Crew, budget: &mut Budget<'_>) {
        let Self { field, round, draft, prices } = self;
        let tuning = crew.tuning;
        let done = budget.fraction();
        let sweeps_left = (crew.work_left(budget) / round.sweep_work()).max(1) as f64;
        let all_sweeps = sweeps_left / (1.0 - done);
        let longest = (all_sweeps / tuning.least_generations).min(tuning.generation_sweeps);
        let sweeps = (longest.min(sweeps_left) as usize).max(LEAST_SWEEPS);
        let step = (1.0 - done) * (sweeps as f64 / sweeps_left).min(1.0);

        let first = Heat::new(tuning.evolve_hot, tuning.evolve_hot_ratio);
        let last = Heat::new(tuning.evolve_cold, tuning.evolve_cold_ratio);
        let [hot, cold] = [done, done + step].map(|share| first.towards(last, share));
        crew.anneal(round, field, draft, Schedule::new(hot, cold, sweeps, &tuning), budget);
        // The parent has been selected and its children have not: to compete, it would block them.
        for (slot, (window, rows)) in round.samples().enumerate() {
            let slack = if slot == 0 { f64::INFINITY } else { 0.0 };
            crew.fuser.fuse(field, draft, window, rows, prices, || slack);
        }
        prices.raise(
            field,
            draft,
            tuning.surcharge * step,
            (tuning.surcharge_fading * step).min(1.0),
        );
    }
}
