//! Makes a draft valid at once, at a higher cost in knights than windows would find.

use super::crew::Crew;
use super::draft::Draft;
use super::field::Field;
use super::worm::WORK_PER_NODE;
use crate::budget::Budget;

/// Sends a worm from each broken knight. Where few pawns are, a chain may hold half of all knights
/// and must not be lifted: so worms that fail try again and further, even past their budget.
pub(super) fn make_valid(
    crew: &mut Crew,
    field: &Field,
    draft: &mut Draft,
    budget: &mut Budget<'_>,
) {
    let tuning = crew.tuning;
    let affordable = crew.work_left(budget) / WORK_PER_NODE / (draft.faults as u64 + 1);
    let mut nodes = (affordable as f64).min(tuning.worm_nodes).max(tuning.hurried_worm_nodes);
    let mut revisits = tuning.worm_revisits as u8;
    while draft.faults > 0 && nodes <= tuning.last_worm_nodes {
        let faults = draft.faults;
        for index in draft.broken(field) {
            if draft.is_broken(field, index) {
                let nodes = if budget.is_cut_off() { tuning.hurried_worm_nodes } else { nodes };
                crew.worm.walk(field, draft, index, revisits, nodes as usize);
                budget.spend(std::mem::take(&mut crew.worm.work));
            }
        }
        if budget.is_cut_off() {
            break;
        }
        if draft.faults == faults {
            (nodes, revisits) = (4.0 * nodes, revisits + 1);
        }
    }
    lift_broken(field, draft);
}

/// Lifts broken knights until none is left. Each takes its whole chain with it.
fn lift_broken(field: &Field, draft: &mut Draft) {
    let mut doubtful = if draft.faults == 0 { Vec::new() } else { draft.broken(field) };
    while let Some(index) = doubtful.pop() {
        if draft.is_broken(field, index) {
            // Of a knight that attacks too many, only one branch need go.
            let is_over = draft.surplus(field, index) > 0;
            let branch = field
                .targets(index)
                .into_iter()
                .find(|&target| is_over && draft.cells[target] > field.pinned[target]);
            let lifted = branch.unwrap_or(index);
            if field.pinned[lifted] != 0 {
                continue;
            }
            draft.flip(field, lifted);
            doubtful.extend(
                field.targets(lifted).into_iter().filter(|&target| draft.cells[target] != 0),
            );
        }
    }
}
