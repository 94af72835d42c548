//! Window repair: annealing around broken knights.

use bivalent_rules::Cell;

use super::anneal::Schedule;
use super::crew::Crew;
use super::draft::Draft;
use super::field::Field;
use super::kernel::Heat;
use super::price::Prices;
use crate::budget::Budget;

/// No new fault appears.
const NEVER: f64 = 22.0;

/// One round.
pub(super) fn repair(
    crew: &mut Crew,
    field: &Field,
    draft: &mut Draft,
    prices: &Prices,
    budget: &mut Budget<'_>,
) {
    let tuning = crew.tuning;
    let side = tuning.repair_side * crew.random.between(0.75, 1.3);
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
    let mut varied = |value: f64| value * crew.random.between(0.85, 1.15);
    let fault = tuning.repair_hot * tuning.repair_hot_ratio;
    let hot = Heat { knight: varied(tuning.repair_hot), fault: varied(fault) };
    let cold = Heat::new(tuning.repair_cold, tuning.repair_cold_ratio);
    let sweeps = crew.affordable_sweeps(&round, tuning.repair_sweeps, 8, budget);
    let mut schedule = Schedule::new(hot, cold, sweeps, &tuning);
    schedule.quenched.fault = NEVER;
    crew.anneal(&mut round, field, draft, schedule, budget);
    crew.fuse(&round, field, draft, prices, 0.0);
}
