//! One run of [message passing](super::passing) over some clusters, as the temperature falls.
//!
//! Invariant: however the run ends, the dual is left with the best messages that were evaluated.

use std::ops::Range;

use super::cluster::{Cluster, best};
use super::dual::Dual;
use super::passing::{Descent, Scratch, Shortlist};
use crate::proof::float::{exp2, log2};
use crate::proof::meter::{GaveUp, Meter};

/// A descent's passes get this many times the work of preparing them.
const PASS_RATIO: f32 = 2.0;
const MOST_PASSES: usize = 20;
/// The most that one pass lowers the temperature by.
const FASTEST_COOLING: f32 = 1.5;
/// Above 1, the run stays longer where it is hot, and messages travel far.
const LINGERING: f32 = 1.6;
/// From one descent to the next. The best messages move steadily as the temperature falls.
const MOMENTUM: f32 = 0.65;
/// Momentum overshoots, so it ends when the work left is this many times a descent's preparing.
const CALM_RATIO: f32 = 5.0;

pub(super) struct Cooling {
    /// The first temperature and the last, in knights.
    pub temperatures: Range<f32>,
    /// The most work. The run also ends with the meter's budget.
    pub work: u64,
}

/// The best evaluation so far.
pub(super) struct Outcome {
    /// The sum of each cluster's best value.
    pub total: i64,
    /// Each cluster's values, unless no messages did better than none.
    pub values: Option<Vec<Vec<i32>>>,
    /// Each cluster's weights after the last pass.
    pub shortlists: Vec<Shortlist>,
    amounts: Vec<Vec<i32>>,
}

/// `is_enough` hears of each total, and may end the run.
pub(super) fn anneal(
    clusters: &[Cluster],
    dual: &mut Dual,
    cooling: &Cooling,
    is_enough: impl Fn(i64) -> bool,
    scratch: &mut Scratch,
    meter: &mut Meter<'_, '_>,
) -> (Outcome, Result<(), GaveUp>) {
    let total = clusters.iter().map(|cluster| i64::from(best(&cluster.values))).sum();
    let mut outcome = Outcome { total, values: None, shortlists: Vec::new(), amounts: Vec::new() };
    let ending = descend(clusters, dual, cooling, is_enough, &mut outcome, scratch, meter);
    for (messages, amounts) in dual.messages.iter_mut().zip(outcome.amounts.drain(..)) {
        messages.amounts = amounts;
    }
    (outcome, ending)
}

fn descend(
    clusters: &[Cluster],
    dual: &mut Dual,
    cooling: &Cooling,
    is_enough: impl Fn(i64) -> bool,
    outcome: &mut Outcome,
    scratch: &mut Scratch,
    meter: &mut Meter<'_, '_>,
) -> Result<(), GaveUp> {
    let (began, Range { start: hot, end: cold }) = (meter.spent(), cooling.temperatures.clone());
    let left = |meter: &Meter<'_, '_>| {
        cooling.work.saturating_sub(meter.spent() - began).min(meter.work_left())
    };
    let mut temperature = hot;
    let mut shortlists: Vec<_> =
        clusters.iter().map(|cluster| Shortlist::new(&cluster.values, hot)).collect();
    // Passes count only if there is time to evaluate them. A first guess is the cost of one pass.
    let mut reserve = None;
    let mut descent_began = began;
    loop {
        let mut descent = Descent::new(dual, shortlists, scratch, meter)?;
        let preparing = meter.spent() - descent_began;
        let enough = meter.spent() + (PASS_RATIO * preparing as f32) as u64;
        for _ in 0..MOST_PASSES {
            let before = meter.spent();
            let done = (before - began) as f32 / (before - began + left(meter) + 1) as f32;
            let aim = hot * exp2(log2(cold / hot) * exp2(LINGERING * log2(done.max(1e-3))));
            let ratio = (temperature / aim).clamp(1.0, FASTEST_COOLING);
            temperature /= ratio;
            descent.cool(ratio, meter)?;
            descent.pass(meter)?;
            let pass = meter.spent() - before;
            if meter.spent() >= enough || left(meter) < pass + reserve.unwrap_or(pass) {
                break;
            }
        }
        outcome.shortlists = descent.settle(dual, temperature);

        let is_calm =
            descent_began == began || (left(meter) as f32) < CALM_RATIO * preparing as f32;
        dual.extrapolate(if is_calm { 0.0 } else { MOMENTUM });

        descent_began = meter.spent();
        let values = dual.values(clusters, &mut scratch.payments, meter)?;
        let evaluating = meter.spent() - descent_began;
        reserve = Some(2 * evaluating);
        let total = values.iter().map(|values| i64::from(best(values))).sum();
        let is_over = is_enough(total) || left(meter) < 2 * evaluating + preparing;
        shortlists = Vec::new();
        if !is_over {
            let old = outcome.shortlists.drain(..).zip(&values);
            shortlists.extend(old.map(|(old, values)| old.renewed(values, temperature)));
        }
        if total < outcome.total {
            (outcome.total, outcome.values) = (total, Some(values));
            outcome.amounts =
                dual.messages.iter().map(|messages| messages.amounts.clone()).collect();
        }
        if is_over {
            return Ok(());
        }
    }
}
