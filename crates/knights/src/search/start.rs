//! The first valid placement: frames or the caller's start, repaired.

use super::bitboard::MAX_SIDE;
use super::draft::Draft;
use super::frames::frames;
use super::mend::Mending;
use super::tile::cover;
use super::workshop::{Workshop, batches, work_per_sweep};
use crate::budget::Budget;

/// What the passes over the whole board cost in each try.
const WORK_PER_CELL: u64 = 20;

/// No worse than `given`, if that is valid. A start is repaired only if its sound knights outnumber
/// the best so far, so a bad one costs nothing. `tell` hears the fraction done and the best so far.
pub(super) fn first_placement(
    workshop: &mut Workshop<'_>,
    mut given: Option<Draft>,
    budget: &mut Budget<'_>,
    tell: &mut dyn FnMut(f64, &Draft),
) -> Draft {
    let Workshop { field, tuning, .. } = *workshop;
    let is_valid = |draft: &mut Draft| draft.broken(field, field.whole()).next().is_none();
    let mut best = given.take_if(is_valid).unwrap_or_else(|| Draft::empty(field));
    tell(budget.overall_fraction(), &best);
    for mut start in [Some(frames(field, tuning)), given].into_iter().flatten() {
        let mut wormed = Mending::new(field, start.clone(), field.whole());
        let broken = wormed.broken().len();
        if best.knights > 0 && start.knights - broken <= best.knights {
            continue;
        }
        // Refining may spread a few faults to long chains, and lose more than mending them as they are.
        if tuning.repair_loss * (broken as f64) < start.knights as f64 {
            budget.share(tuning.first_worm_share, |budget| wormed.send_worms(tuning, budget));
            best = wormed.lifted(best.knights, budget).unwrap_or(best);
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

/// Sends worms after the faults, and lifts what they leave. Where either takes long chains, it goes on from
/// before that step, refines around the faults, and tries again.
fn repair(workshop: &mut Workshop<'_>, mut draft: Draft, budget: &mut Budget<'_>) -> Draft {
    let Workshop { field, tuning, .. } = *workshop;
    let (mut best, mut sweeps) = (Draft::empty(field), tuning.repair_sweeps);
    let least_bearable = |mending: &Mending<'_>| {
        let (knights, broken) = (mending.draft().knights, mending.broken().len());
        let loss =
            (tuning.repair_loss * broken as f64).max(tuning.repair_loss_share * knights as f64);
        knights.saturating_sub(loss as usize)
    };
    for attempt in 1.. {
        budget.spend(WORK_PER_CELL * field.needs.len() as u64);
        let mut wormed = Mending::new(field, draft.clone(), field.whole());
        let mut least = least_bearable(&wormed);
        budget.share(tuning.worm_share, |budget| wormed.send_worms(tuning, budget));
        if wormed.draft().knights >= least {
            least = least_bearable(&wormed);
            draft.clone_from(wormed.draft());
        }
        best = wormed.lifted(best.knights, budget).unwrap_or(best);
        if best.knights >= least || attempt == tuning.repair_tries as usize || budget.is_over() {
            break;
        }
        // By now faults are few, and small tiles hold them.
        sweeps *= tuning.repair_growth;
        refine_faults(workshop, &mut draft, (tuning.repair_side as usize, attempt), sweeps, budget);
    }
    best
}

/// Refines the tiles that have faults for so many sweeps, or for fewer if the budget is short.
fn refine_faults(
    workshop: &mut Workshop<'_>,
    draft: &mut Draft,
    (side, shift): (usize, usize),
    sweeps: f64,
    budget: &mut Budget<'_>,
) {
    let (field, mut tiles) = (workshop.field, cover(workshop.field, side, shift));
    for group in &mut tiles {
        group.retain(|&window| draft.broken(field, window).next().is_some());
    }
    let share = budget.worth(sweeps * work_per_sweep(&tiles), workshop.tuning.repair_share);
    budget.share(share, |budget| {
        budget.in_turn(&batches(&tiles, workshop.threads), |batch, budget| {
            workshop.evolve_in_place(batch, draft, budget, |_, evolution, parent, budget| {
                evolution.refine(parent, budget);
            });
        });
    });
}
