//! Window repair: annealing around broken knights, and lifting them as the last resort.

use bivalent_rules::Cell;

use super::anneal::Schedule;
use super::crew::Crew;
use super::draft::Draft;
use super::field::Field;
use super::kernel::Heat;
use crate::budget::Budget;

/// No new fault appears.
const NEVER: f64 = 22.0;

/// One round.
pub(super) fn repair(
    crew: &mut Crew,
    field: &Field,
    draft: &mut Draft,
    fault_price: f64,
    budget: &mut Budget<'_>,
) {
    let t = crew.tuning;
    let side = t.rside * crew.random.between(0.75, 1.3);
    let shape = field.shape_near(side, &mut crew.random);
    let mut round = crew.round(shape);
    let broken = draft.broken(field);
    let first = crew.random.below(broken.len());
    let jitter = side as usize / 3;
    for &index in broken.iter().cycle().skip(first).take(round.slots()) {
        let Cell { row, column } = field.cell(index);
        let mut near = |at: usize| (at + crew.random.below(jitter)).saturating_sub(jitter / 2);
        round.windows.push(field.window_at(Cell { row: near(row), column: near(column) }, shape));
    }
    let knight = t.rk0 * crew.random.between(0.85, 1.15);
    let schedule = Schedule {
        hot: Heat { knight, fault: t.rf0 * crew.random.between(0.85, 1.15) },
        cold: Heat { knight: t.rk1, fault: t.rf1 },
        quenched: Heat { knight: 5.0, fault: NEVER },
        quench_share: t.q,
        sweeps: (t.rn as usize)
            .min((crew.work_left(budget) / round.sweep_work() / 8) as usize + 200),
    };
    crew.anneal(&mut round, field, draft, schedule, budget);
    crew.fuse(&round, field, draft, fault_price, 0.0);
}

/// Makes a draft valid at once, at a higher cost in knights than windows would find.
pub(super) fn make_valid(
    crew: &mut Crew,
    field: &Field,
    draft: &mut Draft,
    budget: &mut Budget<'_>,
) {
    let t = crew.tuning;
    let mut faults = usize::MAX;
    while (1..faults).contains(&draft.faults) {
        faults = draft.faults;
        for index in draft.broken(field) {
            if draft.is_broken(field, index) {
                let nodes = if budget.is_over() { t.hurried_worm_nodes } else { t.wn };
                crew.worm.walk(field, draft, index, t.wv as u8, nodes as usize);
                budget.spend(std::mem::take(&mut crew.worm.work));
            }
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
