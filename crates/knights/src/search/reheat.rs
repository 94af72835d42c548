//! Small windows are warmed and cooled again, and their patches are fused back into the draft.

use super::anneal::{Schedule, blend};
use super::crew::{Crew, Round};
use super::draft::Draft;
use super::field::{Field, Shape, Window};
use super::kernel::Heat;
use crate::budget::Budget;

const PLACES_TRIED: usize = 4;

/// One round. `done` is how far the phase has come, from 0 to 1.
pub(super) fn reheat(
    crew: &mut Crew,
    field: &Field,
    draft: &mut Draft,
    fault_price: f64,
    done: f64,
    budget: &mut Budget<'_>,
) {
    let t = crew.tuning;
    let shape = field.shape_near(blend(t.side, t.side1, done), &mut crew.random);
    let mut round = scatter(crew, field, shape, t.rep.round() as usize);
    let knight = t.ck0 * crew.random.between(1.0 - t.j, 1.0 + t.j) * (1.0 + t.dk * (done - 0.5));
    let schedule = Schedule {
        hot: Heat { knight, fault: knight * t.ca0 },
        cold: Heat { knight: t.ck1, fault: t.ck1 * t.ca1 },
        quenched: Heat { knight: t.ck1 + t.qk, fault: t.qf },
        quench_share: t.q,
        sweeps: (t.cn as usize)
            .min((crew.work_left(budget) / round.sweep_work() / 4) as usize + 200),
    };
    crew.anneal(&mut round, field, draft, schedule, budget);
    crew.fuse(&round, field, draft, fault_price, blend(t.temp, t.temp1, done));
}

/// The cells that two windows both move. Their patches spoil each other there, unless the windows are the same.
fn clash(first: Window, second: Window) -> usize {
    let rows = first.shape.height.saturating_sub(4 + first.top.abs_diff(second.top));
    let columns = first.shape.width.saturating_sub(4 + first.left.abs_diff(second.left));
    if first == second { 0 } else { rows * columns }
}

pub(super) fn scatter(crew: &mut Crew, field: &Field, shape: Shape, copies: usize) -> Round {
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
