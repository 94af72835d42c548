//! One cycle of the search: drift, refine, mend and polish. Several tiles go through it in step.

use super::anneal::Cooling;
use super::crossover::FORBIDDEN;
use super::evolution::{Evolution, Generation};
use super::threads::in_parallel;
use super::tuning::{Tuning, blend};
use crate::budget::Budget;

/// About a millisecond of mending between two looks at the budget.
pub(super) const MENDING_SLICE: u64 = 4_000_000;

/// Spends `budget`, which is worth about `sweeps` on each thread. Calls `pulse` between steps.
pub(super) fn run(
    tiles: &mut [Evolution],
    sweeps: f64,
    tuning: &Tuning,
    budget: &mut Budget<'_>,
    pulse: &mut dyn FnMut(&Budget<'_>),
) {
    let mut step = |tiles: &mut [Evolution],
                    budget: &mut Budget<'_>,
                    job: &(dyn Fn(&mut Evolution) -> u64 + Sync)| {
        budget.spend(in_parallel(tiles, job));
        pulse(budget);
    };
    budget.spend(tiles.iter().map(Evolution::overhead).sum());
    let mut is_first = true;
    while std::mem::take(&mut is_first)
        || (budget.fraction() < tuning.refine_end && !budget.is_cut_off())
    {
        let generation = generation(tuning, sweeps, budget.fraction());
        step(tiles, budget, &|tile| tile.breed(generation, tuning));
        if tuning.verbose > 1.0 {
            eprintln!(
                "{:.3} k {} f {}",
                budget.fraction(),
                tiles[0].parent.knights.count(),
                tiles[0].parent.broken.count()
            );
        }
    }
    let before = (tiles[0].parent.knights.count(), tiles[0].parent.broken.count());

    let work = budget.work_left() / tiles.len() as u64;
    tiles.iter_mut().for_each(|tile| tile.begin_mending(work));
    while tiles.iter().any(Evolution::is_mending) && !budget.is_cut_off() {
        step(tiles, budget, &|tile| tile.mend(MENDING_SLICE));
    }
    tiles.iter_mut().for_each(Evolution::end_mending);
    let after = (tiles[0].parent.knights.count(), budget.fraction());

    let polish = Generation { price: FORBIDDEN, ..generation(tuning, sweeps, tuning.refine_end) };
    while !budget.is_over() {
        step(tiles, budget, &|tile| tile.breed(polish, tuning));
    }
    if tuning.verbose > 0.0 {
        eprintln!(
            "sweeps {sweeps:.0} {before:?} mended {after:?} polished {}",
            tiles[0].parent.knights.count()
        );
    }
}

/// The generation that is due when this share of the cycle is `done`.
fn generation(tuning: &Tuning, sweeps: f64, done: f64) -> Generation {
    // A longer cycle has both more and longer generations.
    let scale = (sweeps / 10_000.0).sqrt();
    let scale = blend(1.0, scale, tuning.scaling).min(2.0 * scale);
    let drift_end = tuning.drift_share * tuning.refine_end;
    let is_elitist = done >= drift_end;
    let (coldness, quench, sweeps) = if is_elitist {
        (tuning.refine_coldness, tuning.refine_quench, tuning.refine_sweeps)
    } else {
        let coldness = blend(tuning.drift_first, tuning.drift_last, done / drift_end);
        (coldness, tuning.drift_quench, tuning.drift_sweeps)
    };
    let cooling = Cooling { coldness, quench, sweeps: (sweeps * scale) as usize };
    Generation {
        cooling,
        price: if is_elitist { tuning.refine_price } else { tuning.drift_price },
        is_elitist,
    }
}
