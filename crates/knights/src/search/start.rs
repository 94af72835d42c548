//! The first valid placement: frames or the caller's start, repaired.

use super::bitboard::MAX_SIDE;
use super::draft::Draft;
use super::frames::frames;
use super::repair::{lifted, refine_faults, repair};
use super::workshop::Workshop;
use crate::budget::Budget;

/// No worse than `given`, if that is valid. A start is repaired only if its sound knights outnumber
/// the best so far, so a bad one costs nothing. `tell` hears the fraction done and the best so far.
pub(super) fn first_placement(
    workshop: &mut Workshop<'_>,
    mut given: Option<Draft>,
    budget: &mut Budget<'_>,
    tell: &mut dyn FnMut(f64, &Draft),
) -> Draft {
    let Workshop { field, tuning, .. } = *workshop;
    let broken = |draft: &Draft| draft.broken(field, field.whole()).count();
    let mut best = given.take_if(|given| broken(given) == 0).unwrap_or_else(|| Draft::empty(field));
    tell(budget.overall_fraction(), &best);
    for mut start in [Some(frames(field, tuning)), given].into_iter().flatten() {
        let broken = broken(&start);
        if best.knights > 0 && start.knights - broken <= best.knights {
            continue;
        }
        // A hurried repair may spread a few faults to long chains, and lose more than lifting does.
        if tuning.repair_loss * (broken as f64) < start.knights as f64 {
            best.keep_better(lifted(field, &start, budget));
        }
        let work = tuning.start_work * field.needs.len() as f64;
        let pulse = |fraction| tell(fraction, &best);
        let repaired = budget.watching(pulse, |budget| {
            refine_faults(workshop, &mut start, (MAX_SIDE, 0), tuning.repair_sweeps, budget);
            budget.share(budget.worth(work, 1.0), |budget| repair(workshop, start, budget))
        });
        best.keep_better(repaired);
    }
    best
}
