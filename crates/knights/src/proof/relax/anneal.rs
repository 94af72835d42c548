//! One run of [message passing](super::passing) over some clusters, as the temperature falls.
//!
//! Each step is compiled on its own for the vector unit, so that its loops keep their registers.
//!
//! Invariant: however the run ends, the dual is left with the best messages that were evaluated.

use std::ops::Range;

use super::cluster::{Cluster, best};
use super::dual::Dual;
use super::passing::Descent;
use super::shortlist::Shortlists;
use crate::proof::float::{exp2, log2, whole};
use crate::proof::meter::{GaveUp, Meter};

/// A descent's passes get this many times the work of preparing them.
const PASS_RATIO: f32 = 2.0;
/// Cooling is a third of a pass's work, so smaller steps than this are saved up.
const SLOWEST_COOLING: f32 = 1.12;
const MOST_PASSES: usize = 20;
/// The most that one pass lowers the temperature by.
const FASTEST_COOLING: f32 = 1.5;
/// Above 1, the run stays longer where it is hot, and messages travel far.
const LINGERING: f32 = 1.4;
/// From one descent to the next. The best messages move steadily as the temperature falls.
const MOMENTUM: f32 = 0.72;
/// Momentum overshoots, so it ends when the work left is this many times a descent's preparing.
const CALM_RATIO: f32 = 5.0;

pub(super) struct Cooling {
    /// The first temperature and the last, in knights.
    pub temperatures: Range<f32>,
    /// The most work. The run also ends with the meter's budget.
    pub work: u64,
}

/// Its tables are kept from run to run: fresh memory costs as much as a few passes.
#[derive(Default)]
pub(in crate::proof) struct Annealer {
    /// Each cluster's weights after the last pass.
    pub(super) shortlists: Shortlists,
    /// The lowest sum of each cluster's best value.
    pub(super) total: i64,
    /// The amounts that gave it.
    best: Vec<i32>,
    /// The amounts after the descent before.
    earlier: Vec<i32>,
    renewed: Shortlists,
    descent: Descent,
}

impl Annealer {
    /// `is_enough` hears of each total, and may end the run.
    pub(super) fn run(
        &mut self,
        clusters: &[Cluster],
        dual: &mut Dual,
        cooling: &Cooling,
        is_enough: impl Fn(i64) -> bool,
        meter: &mut Meter<'_, '_>,
    ) -> Result<(), GaveUp> {
        self.best.clone_from(&dual.amounts);
        self.earlier.clone_from(&dual.amounts);
        let ending = dual.simd.run(
            #[inline(always)]
            || self.descend(clusters, dual, cooling, is_enough, meter),
        );
        dual.amounts.copy_from_slice(&self.best);
        ending
    }

    #[inline(always)]
    fn descend(
        &mut self,
        clusters: &[Cluster],
        dual: &mut Dual,
        cooling: &Cooling,
        is_enough: impl Fn(i64) -> bool,
        meter: &mut Meter<'_, '_>,
    ) -> Result<(), GaveUp> {
        let (began, Range { start: hot, end: cold }) =
            (meter.spent(), cooling.temperatures.clone());
        let left = |meter: &Meter<'_, '_>| {
            cooling.work.saturating_sub(meter.spent() - began).min(meter.work_left())
        };
        let (mut temperature, simd) = (hot, dual.simd);
        self.shortlists.clear();
        self.total = 0;
        for Cluster { values, .. } in clusters {
            let best = best(values);
            self.total += i64::from(best);
            self.shortlists.push(values, best, hot, simd);
        }
        // Passes count only if there is time to evaluate them. A first guess is the cost of one pass.
        let mut reserve = None;
        let mut descent_began = began;
        loop {
            simd.run(
                #[inline(always)]
                || self.descent.begin(dual, &self.shortlists, temperature, meter),
            )?;
            let preparing = meter.spent() - descent_began;
            let enough = meter.spent() + (PASS_RATIO * preparing as f32) as u64;
            for pass in 0..MOST_PASSES {
                let before = meter.spent();
                let done = (before - began) as f32 / (before - began + left(meter) + 1) as f32;
                let aim = hot * exp2(log2(cold / hot) * exp2(LINGERING * log2(done.max(1e-3))));
                let ratio = (temperature / aim).clamp(1.0, FASTEST_COOLING);
                if pass == 0 || ratio > SLOWEST_COOLING {
                    temperature /= ratio;
                    simd.run(
                        #[inline(always)]
                        || self.shortlists.cool(ratio, simd, meter),
                    )?;
                }
                simd.run(
                    #[inline(always)]
                    || self.descent.pass(&mut self.shortlists.weights, temperature, simd, meter),
                )?;
                let passing = meter.spent() - before;
                if meter.spent() >= enough || left(meter) < passing + reserve.unwrap_or(passing) {
                    break;
                }
            }
            self.descent.settle(&mut dual.amounts);

            let is_calm =
                descent_began == began || (left(meter) as f32) < CALM_RATIO * preparing as f32;
            self.extrapolate(&mut dual.amounts, if is_calm { 0.0 } else { MOMENTUM });

            descent_began = meter.spent();
            let total = simd.run(
                #[inline(always)]
                || self.evaluate(clusters, dual, temperature, meter),
            )?;
            let evaluating = meter.spent() - descent_began;
            reserve = Some(2 * evaluating);
            if total < self.total {
                self.total = total;
                self.best.copy_from_slice(&dual.amounts);
            }
            if is_enough(total) || left(meter) < 2 * evaluating + preparing {
                return Ok(());
            }
            std::mem::swap(&mut self.shortlists, &mut self.renewed);
        }
    }

    /// Moves each amount on by `momentum` times its change since the last call (Nesterov, 1983).
    #[inline(always)]
    fn extrapolate(&mut self, amounts: &mut [i32], momentum: f32) {
        for (amount, earlier) in amounts.iter_mut().zip(&mut self.earlier) {
            let change = amount.wrapping_sub(std::mem::replace(earlier, *amount));
            *amount = amount.wrapping_add(whole(momentum * change as f32));
        }
    }

    /// The sum of each cluster's best value. It also makes the shortlists of the next descent.
    #[inline(always)]
    fn evaluate(
        &mut self,
        clusters: &[Cluster],
        dual: &mut Dual,
        temperature: f32,
        meter: &mut Meter<'_, '_>,
    ) -> Result<i64, GaveUp> {
        let (mut total, mut values) = (0, Vec::new());
        self.renewed.clear();
        for (index, cluster) in clusters.iter().enumerate() {
            dual.evaluate(index, cluster, &mut values, meter)?;
            total += i64::from(best(&values));
            // An entry that sat out may have been paid far too much, and beside it all the good ones
            // would look light. So they are weighed against the heaviest that took part.
            let (row, lane) = self.shortlists.heaviest(index);
            self.renewed.push(&values, values[row].0[lane], temperature, dual.simd);
        }
        Ok(total)
    }
}
