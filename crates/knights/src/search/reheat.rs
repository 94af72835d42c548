//! Small windows are warmed and cooled again, and their patches are fused back into the draft.

use super::anneal::{Schedule, blend};
use super::crew::{Crew, Round};
use super::draft::Draft;
use super::field::{Field, Shape, Window};
use super::kernel::Heat;
use super::price::Prices;
use crate::budget::Budget;

const PLACES_TRIED: usize = 4;

/// One round. `done` is how far the phase has come, from 0 to 1.
pub(super) fn reheat(
    crew: &mut Crew,
    field: &Field,
    draft: &mut Draft,
    prices: &Prices,
    done: f64,
    budget: &mut Budget<'_>,
) {
    let tuning = crew.tuning;
    let side = blend(tuning.reheat_first_side, tuning.reheat_last_side, done);
    let shape = field.shape_near(side, &mut crew.random);
    let mut round = spread_out(crew, field, shape, tuning.reheat_copies.round() as usize);
    let variation = 1.0 + tuning.reheat_spread * (crew.random.between(-1.0, 1.0) + done - 0.5);
    let hot = Heat::new(tuning.reheat_hot * variation, tuning.reheat_hot_ratio);
    let cold = Heat::new(tuning.reheat_cold, tuning.reheat_cold_ratio);
    let sweeps = crew.affordable_sweeps(&round, tuning.reheat_sweeps, 4, budget);
    crew.anneal(&mut round, field, draft, Schedule::new(hot, cold, sweeps, &tuning), budget);
    crew.fuse(&round, field, draft, prices, tuning.reheat_slack * (1.0 - done));
}

/// The cells that two windows both move. Their patches spoil each other there, unless the windows are the same.
fn clash(first: Window, second: Window) -> usize {
    let rows = first.shape.height.saturating_sub(4 + first.top.abs_diff(second.top));
    let columns = first.shape.width.saturating_sub(4 + first.left.abs_diff(second.left));
    if first == second { 0 } else { rows * columns }
}

/// A round of windows that seldom clash, with `copies` of each.
fn spread_out(crew: &mut Crew, field: &Field, shape: Shape, copies: usize) -> Round {
    let mut round = crew.round(shape);
    let mut places: Vec<Window> = Vec::new();
    while round.windows.len() < round.slots() {
        let tried = (0..PLACES_TRIED).map(|_| field.random_window(shape, &mut crew.random));
        let crowding = |window: &Window| {
            places.iter().rev().take(32).map(|other| clash(*window, *other)).sum::<usize>()
        };
        let window = tried.min_by_key(crowding).expect("some were tried");
        places.push(window);
        round.windows.extend(std::iter::repeat_n(window, copies));
    }
    round.windows.truncate(round.slots());
    round
}
