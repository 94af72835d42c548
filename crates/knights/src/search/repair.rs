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

/// One round. The more `failures` there have been, the wider and the rougher it gets.
pub(super) fn repair(
    crew: &mut Crew,
    field: &Field,
    draft: &mut Draft,
    fault_price: f64,
    failures: usize,
    budget: &mut Budget<'_>,
) {
    let (t, failures) = (crew.tuning, failures as f64);
    let side = crew.random.between(16.0, 30.0 + failures);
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
    let knight = crew.random.between((2.2 - 0.1 * failures).max(0.1), 3.2);
    let fault = if knight < 2.0 { NEVER } else { crew.random.between(7.0, 11.0) };
    let schedule = Schedule {
        hot: Heat { knight, fault },
        cold: Heat { knight: 4.0, fault: NEVER },
        quenched: Heat { knight: 5.0, fault: NEVER },
        quench_share: t.q,
        sweeps: (t.rn as usize)
            .min((crew.work_left(budget) / round.sweep_work() / 8) as usize + 200),
    };
    crew.anneal(&mut round, field, draft, schedule, budget);
    crew.fuse(&round, field, draft, fault_price, 0.0);
}

/// Lifts broken knights until none is left. Each takes its whole chain with it.
pub(super) fn lift_broken(field: &Field, draft: &mut Draft) {
    let mut doubtful = if draft.faults == 0 { Vec::new() } else { draft.broken(field) };
    while let Some(index) = doubtful.pop() {
        if draft.is_broken(field, index) {
            // Of a knight that attacks too many, only one branch need go.
            let is_over = draft.surplus(field, index) > 0;
            let branch = field
                .targets(index)
                .into_iter()
                .find(|&target| is_over && draft.cells[target] != 0);
            let lifted = branch.unwrap_or(index);
            draft.flip(field, lifted);
            doubtful.extend(
                field.targets(lifted).into_iter().filter(|&target| draft.cells[target] != 0),
            );
        }
    }
}
