//! One cycle of the search. Several tiles go through it in step.
//!
//! 1. **Drift.** Children replace their parent, while each generation is colder than the last.
//! 2. **Refine.** Children compete with their parent, and faults are dearer.
//! 3. **Mend.** Worms remove the faults that are left.
//! 4. **Polish.** As in refining, but no fault may come back.

use super::anneal::Cooling;
use super::crossover::FORBIDDEN;
use super::draft::Draft;
use super::evolution::{Evolution, Generation};
use super::threads::in_parallel;
use super::tuning::{Tuning, blend};
use crate::budget::Budget;

/// About a millisecond of mending between two looks at the budget.
pub(super) const MENDING_SLICE: u64 = 4_000_000;

/// The kinds of cycle.
#[derive(Clone, Copy)]
pub(super) enum Cycle<'a> {
    /// Begins anew from a layout of the whole board.
    Restart(&'a Draft),
    /// Goes on from the board's placement, cold enough to keep its layout.
    Resume,
    /// For a start that has faults: drifting would spread them, and worms do better on the whole board.
    Refine,
}

/// Spends `budget`, which is worth about `sweeps` on each thread. Calls `pulse` between steps.
pub(super) fn run(
    tiles: &mut [Evolution],
    kind: Cycle<'_>,
    sweeps: f64,
    tuning: &Tuning,
    budget: &mut Budget<'_>,
    pulse: &mut dyn FnMut(&Budget<'_>),
) {
    let mut step = |tiles: &mut [Evolution], budget: &mut Budget<'_>, job: &Job<'_>| {
        budget.spend(in_parallel(tiles, job));
        pulse(budget);
    };
    budget.spend(tiles.iter().map(Evolution::overhead).sum());
    // One generation is always bred: it takes under a millisecond, and removes most faults of a start.
    loop {
        let generation =
            generation(tuning, kind, sweeps, budget.fraction() / tuning.breeding_share);
        step(tiles, budget, &|tile| tile.breed(generation, tuning));
        if budget.fraction() >= tuning.breeding_share || budget.is_cut_off() {
            break;
        }
    }
    if matches!(kind, Cycle::Refine) {
        return;
    }

    let work = budget.work_left() / tiles.len() as u64;
    tiles.iter_mut().for_each(|tile| tile.begin_mending(work));
    while tiles.iter().any(Evolution::is_mending) && !budget.is_cut_off() {
        step(tiles, budget, &|tile| tile.mend(MENDING_SLICE));
    }
    tiles.iter_mut().for_each(Evolution::end_mending);

    let polish = Generation { price: FORBIDDEN, ..generation(tuning, Cycle::Refine, sweeps, 1.0) };
    while !budget.is_over() {
        step(tiles, budget, &|tile| tile.breed(polish, tuning));
    }
}

type Job<'a> = dyn Fn(&mut Evolution) -> u64 + Sync + 'a;

/// The generation that is due when this share of the breeding is `done`.
fn generation(tuning: &Tuning, kind: Cycle<'_>, sweeps: f64, done: f64) -> Generation {
    // A longer cycle has both more and longer generations. The power is 3/8, by square roots, which
    // unlike `powf` are the same on every platform.
    let length = sweeps / 100_000.0;
    let scale = (length * length.sqrt()).sqrt().sqrt();
    let cooling = |coldness, quench, thaw, sweeps: f64| Cooling {
        coldness,
        quench,
        thaw,
        sweeps: (sweeps * scale) as usize,
    };
    let (first, drift_share) = match kind {
        Cycle::Restart(_) => (tuning.drift_first, tuning.drift_share),
        Cycle::Resume => (tuning.resume_first, tuning.resume_share),
        Cycle::Refine => (0.0, 0.0),
    };
    if done < drift_share {
        let coldness = blend(first, tuning.drift_last, done / drift_share);
        let cooling = cooling(coldness, tuning.drift_quench, 0.0, tuning.drift_sweeps);
        Generation { cooling, price: tuning.drift_price, is_elitist: false }
    } else {
        let cooling = cooling(
            tuning.refine_coldness,
            tuning.refine_quench,
            tuning.refine_thaw,
            tuning.refine_sweeps,
        );
        Generation { cooling, price: tuning.refine_price, is_elitist: true }
    }
}
