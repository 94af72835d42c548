//! Makes a draft of the whole board valid, at the least loss that the budget allows.

use super::draft::Draft;
use super::field::Field;
use super::mend::{Mender, lift_broken};
use super::tile::cover;
use super::workshop::{Workshop, work_per_sweep};
use crate::budget::Budget;

/// What the passes over the whole board cost in each try.
const WORK_PER_CELL: u64 = 20;
/// About a millisecond of mending between two looks at the budget.
const MENDING_SLICE: u64 = 1_000_000;

/// Sends worms after the faults, and lifts what they leave. Where that takes long chains, it goes on
/// from before the lifting, refines around the faults, and tries again.
pub(super) fn repair(
    workshop: &mut Workshop<'_>,
    mut draft: Draft,
    budget: &mut Budget<'_>,
) -> Draft {
    let Workshop { field, tuning, .. } = *workshop;
    let (mut best, mut sweeps) = (Draft::empty(field), tuning.repair_sweeps);
    for attempt in 1..=tuning.repair_tries as usize {
        budget.share(tuning.worm_share, |budget| {
            let mut mender = Mender::new(field, &draft, budget.work_left(), tuning);
            while !mender.is_done() && !budget.is_over() {
                budget.spend(mender.advance(field, &mut draft, MENDING_SLICE));
            }
        });
        let lifted = lifted(field, &draft, budget);
        let bearable = tuning.repair_loss * draft.broken(field, field.whole()).count() as f64;
        let bearable = bearable.max(tuning.repair_loss_share * draft.knights as f64);
        let is_dear = (draft.knights - lifted.knights) as f64 > bearable;
        best.keep_better(lifted);
        if !is_dear || budget.is_over() {
            break;
        }
        // By now faults are few, and small tiles hold them.
        sweeps *= tuning.repair_growth;
        refine_faults(workshop, &mut draft, (tuning.repair_side as usize, attempt), sweeps, budget);
    }
    best
}

/// A valid copy, without the chains that have faults.
pub(super) fn lifted(field: &Field, draft: &Draft, budget: &mut Budget<'_>) -> Draft {
    let mut lifted = draft.clone();
    lift_broken(field, &mut lifted);
    budget.spend(WORK_PER_CELL * field.needs.len() as u64);
    lifted
}

/// Refines the tiles that have faults for so many sweeps, or for fewer if the budget is short.
pub(super) fn refine_faults(
    workshop: &mut Workshop<'_>,
    draft: &mut Draft,
    (side, shift): (usize, usize),
    sweeps: f64,
    budget: &mut Budget<'_>,
) {
    let mut tiles = cover(workshop.field, side, shift);
    for group in &mut tiles {
        group.retain(|&window| draft.broken(workshop.field, window).next().is_some());
    }
    let share = budget.worth(sweeps * work_per_sweep(&tiles), workshop.tuning.repair_share);
    budget.share(share, |budget| {
        workshop.on_tiles(&tiles, draft, budget, |evolution, parent, budget| {
            evolution.refine(parent, budget);
        });
    });
}
