//! The first phase: copies of the whole board cool side by side. After each generation they are
//! fused into one, from which all go on, so every region continues from the copy that did best there.

use super::anneal::Schedule;
use super::crew::{Crew, Round};
use super::draft::Draft;
use super::field::Field;
use super::kernel::Heat;
use crate::budget::Budget;

const LEAST_GENERATIONS: u64 = 6;
const LEAST_SWEEPS: usize = 50;

pub(super) struct Evolution<'a> {
    field: &'a Field,
    round: Round,
    /// The last generation. It has a few faults.
    pub draft: Draft,
}

impl<'a> Evolution<'a> {
    pub fn new(crew: &Crew, field: &'a Field) -> Self {
        let mut round = crew.round(field.whole().shape);
        round.windows = vec![field.whole(); round.slots()];
        Self { field, round, draft: Draft::bare(field) }
    }

    /// One generation. The heat falls as `budget` is spent.
    pub fn advance(&mut self, crew: &mut Crew, budget: &mut Budget<'_>) {
        let Self { field, round, draft } = self;
        let t = crew.tuning;
        let hot = Heat { knight: t.ak0, fault: t.ak0 * t.aa0 };
        let cold = Heat { knight: t.ak1, fault: t.ak1 * t.aa1 };
        let done = budget.fraction();
        let sweeps_left = (crew.work_left(budget) / round.sweep_work()).max(1) as f64;
        let longest = (sweeps_left / (1.0 - done) / LEAST_GENERATIONS as f64).min(t.gn);
        let sweeps = (longest.min(sweeps_left) as usize).max(LEAST_SWEEPS);
        let next = (done + (1.0 - done) * sweeps as f64 / sweeps_left).min(1.0);
        let (hot, cold) = (hot.towards(cold, done), hot.towards(cold, next));
        let quenched = Heat { knight: cold.knight + t.qk, fault: t.qf };
        let schedule = Schedule { hot, cold, quenched, quench_share: t.q, sweeps };
        crew.anneal(round, field, draft, schedule, budget);
        // The parent has been selected and its children have not: to compete, it would block them.
        for (slot, (window, rows)) in round.samples().enumerate() {
            let slack = if slot == 0 { f64::INFINITY } else { 0.0 };
            crew.fuser.fuse(field, draft, window, rows, t.eprice, || slack);
        }
        crew.fuser.weigh(
            field,
            draft,
            t.ws * (next - done),
            (t.wd * (next - done)).min(1.0),
            t.wr as usize,
        );
    }
}
