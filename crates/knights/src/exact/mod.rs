//! Solves components exactly, where that is expected to fit the budget.

mod diagram;
mod frontier;
mod memo;
mod order;

use bivalent_rules::Cell;

use self::diagram::Builder;
use self::order::Order;
use crate::budget::Budget;
use crate::components::{Component, Components};
use crate::float::exp2;
use crate::limits::Limits;

/// Work a nanosecond. Processors differ by a factor of two, which is less than [`expected_work`] errs.
pub(crate) const SPEED: f64 = 3.5;

/// The knights of a best placement on some unsolved components, each with its place in the list.
/// The easiest come first, and none gets more than `most_work`.
pub(crate) fn optima(
    components: &Components,
    most_work: u64,
    limits: &Limits,
    budget: &mut Budget<'_>,
) -> Vec<(usize, Vec<Cell>)> {
    let unsolved = components.list.iter().enumerate().filter(|(_, own)| !own.is_solved);
    let mut queue = Vec::from_iter(unsolved.map(|(index, own)| (expected_work(own), index)));
    queue.sort_unstable();
    let (mut builder, mut optima) = (Builder::new(limits.nodes), Vec::new());
    for (expected, index) in queue {
        let allowance = |work_left| Some(most_work.min(work_left)).filter(|&work| expected <= work);
        if allowance(budget.work_left_at(SPEED)).is_none() || budget.is_over() {
            break;
        }
        let graph = &components.graph(&components.list[index]);
        // Most of the work is in a few knots, which may be far easier from the other side.
        let knights = [false, true].into_iter().find_map(|is_reversed| {
            let allowance = allowance(budget.work_left_at(SPEED))?;
            let order = &Order::new(graph, limits.tile, is_reversed);
            frontier::solve(graph, order, limits.kept_bytes, allowance, &mut builder, budget).ok()
        });
        optima.extend(knights.map(|knights| (index, knights)));
    }
    optima
}

/// A fit to measurements, mostly right within a factor of 3.
pub(crate) fn expected_work(component: &Component) -> u64 {
    let cells = component.len() as f32;
    let density = component.attacks as f32 / cells;
    // About how many cells a line across the component cuts off from their neighbours.
    let border = 2.0 * cells / component.length as f32;
    let doublings = 1.35 * (density - 1.5).max(0.0) * border.sqrt();
    (15_000.0 * cells * exp2(doublings.min(60.0))) as u64
}
