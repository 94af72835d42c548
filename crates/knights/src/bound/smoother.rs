//! One run of [message passing](super::passing) over some clusters, as the temperature falls.
//!
//! Each step is compiled on its own for the vector unit, so that its loops keep their registers.
//!
//! Invariant: however the run ends, the dual is left with the best messages that were evaluated.

use std::ops::Range;

use super::cluster::{Cluster, best};
use super::dual::{Dual, Scratch};
use super::passing::Descent;
use super::shortlist::Shortlists;
use crate::budget::{Budget, GaveUp};
use crate::float::{exp2, log2, whole};
use crate::graph::Graph;
use crate::tuning::tuned;

pub(super) struct Smoothing {
    /// The first temperature and the last, in knights.
    pub temperatures: Range<f32>,
    /// The most work. The run also ends with the budget.
    pub work: u64,
    /// And once the total is down to this.
    pub enough: i64,
}

/// Temperatures are tuned for clusters as many as the cells. Fewer have larger values.
pub(super) fn scaled(tuned: Range<f32>, graph: &Graph, clusters: &[Cluster]) -> Range<f32> {
    let scale = graph.len() as f32 / clusters.len() as f32;
    scale * tuned.start..scale * tuned.end
}

/// The temperature when this share of a run is done.
#[inline(always)]
pub(super) fn cooled(&Range { start: hot, end: cold }: &Range<f32>, done: f32) -> f32 {
    hot * exp2(log2(cold / hot) * exp2(tuned!(lingering) * log2(done.max(1e-3))))
}

/// Its tables are kept from run to run: fresh memory costs as much as a few passes.
#[derive(Default)]
pub(super) struct Smoother {
    /// Each cluster's weights after the last pass.
    pub shortlists: Shortlists,
    /// The lowest sum of each cluster's best value.
    pub total: i64,
    /// The amounts that gave it.
    best: Vec<i32>,
    /// The amounts after the descent before.
    earlier: Vec<i32>,
    /// For each band of each turn.
    descents: Vec<Descent>,
}

impl Smoother {
    pub fn run(
        &mut self,
        clusters: &[Cluster],
        dual: &mut Dual,
        smoothing: &Smoothing,
        budget: &mut Budget<'_>,
    ) -> Result<(), GaveUp> {
        let bands = dual.turns[0].len();
        self.descents
            .resize_with(dual.turns.iter().map(Vec::len).sum(), || Descent::of_band(bands));
        self.best.clone_from(&dual.amounts);
        self.earlier.clone_from(&dual.amounts);
        let ending = dual.simd.run(
            #[inline(always)]
            || self.descend(clusters, dual, smoothing, budget),
        );
        dual.amounts.copy_from_slice(&self.best);
        ending
    }

    #[inline(always)]
    fn descend(
        &mut self,
        clusters: &[Cluster],
        dual: &mut Dual,
        smoothing: &Smoothing,
        budget: &mut Budget<'_>,
    ) -> Result<(), GaveUp> {
        let (began, hot) = (budget.spent(), smoothing.temperatures.start);
        let left = |budget: &Budget<'_>| {
            smoothing.work.saturating_sub(budget.spent() - began).min(budget.affordable())
        };
        let mut temperature = hot;
        self.shortlists.reset(clusters);
        self.total = self.evaluate(clusters, dual, Values::Unpaid, Some(hot), budget)?;
        // Passes count only if there is time to evaluate them. A first guess is the cost of one pass.
        let mut evaluating: Option<u64> = None;
        let mut descent_began = began;
        loop {
            self.begin(dual, temperature, budget)?;
            let preparing = budget.spent() - descent_began;
            let enough = budget.spent() + (tuned!(pass_ratio) * preparing as f32) as u64;
            for pass in 0..tuned!(most_passes, usize) {
                let before = budget.spent();
                let done = (before - began) as f32 / (before - began + left(budget) + 1) as f32;
                let aim = cooled(&smoothing.temperatures, done);
                let ratio = (temperature / aim).clamp(1.0, tuned!(fastest_cooling));
                let cooling = Some(ratio).filter(|_| pass == 0 || ratio > tuned!(slowest_cooling));
                temperature /= cooling.unwrap_or(1.0);
                self.pass(dual, cooling, temperature, budget)?;
                let passing = budget.spent() - before;
                let reserve = evaluating.map_or(passing, |work| 2 * work);
                if budget.spent() >= enough || left(budget) < passing + reserve {
                    break;
                }
            }
            self.descents.iter().for_each(|descent| descent.settle(&mut dual.amounts));

            let is_calm = descent_began == began
                || (left(budget) as f32) < tuned!(calm_ratio) * preparing as f32;
            self.extrapolate(&mut dual.amounts, if is_calm { 0.0 } else { tuned!(momentum) });

            descent_began = budget.spent();
            let is_last = left(budget) < 3 * evaluating.unwrap_or(preparing) + preparing;
            let renewal = Some(temperature).filter(|_| !is_last);
            let total = self.evaluate(clusters, dual, Values::Paid, renewal, budget)?;
            evaluating = Some(budget.spent() - descent_began);
            if total < self.total {
                self.total = total;
                self.best.copy_from_slice(&dual.amounts);
            }
            if is_last || total <= smoothing.enough {
                return Ok(());
            }
        }
    }

    fn begin(
        &mut self,
        dual: &Dual,
        temperature: f32,
        budget: &mut Budget<'_>,
    ) -> Result<(), GaveUp> {
        let mut descents = self.descents.iter_mut();
        dual.turns.iter().try_for_each(|bands| {
            let jobs = bands.iter().zip(&mut descents).collect();
            Result::from_iter(budget.spread(jobs, |(band, descent), budget| {
                dual.simd.run(
                    #[inline(always)]
                    || descent.begin(dual, band, &self.shortlists, temperature, budget),
                )
            }))
        })
    }

    /// One pass over all messages, after the weights have cooled by a ratio, if there is one.
    fn pass(
        &mut self,
        dual: &Dual,
        mut cooling: Option<f32>,
        temperature: f32,
        budget: &mut Budget<'_>,
    ) -> Result<(), GaveUp> {
        let (mut descents, simd) = (self.descents.iter_mut(), dual.simd);
        dual.turns.iter().try_for_each(|bands| {
            let jobs = self.shortlists.split(bands).into_iter().zip(&mut descents).collect();
            // The first turn has every cluster.
            let cooling = cooling.take();
            Result::from_iter(budget.spread(jobs, |(mut lists, descent), budget| {
                if let Some(ratio) = cooling {
                    simd.run(
                        #[inline(always)]
                        || lists.cool(ratio, simd, budget),
                    )?;
                }
                simd.run(
                    #[inline(always)]
                    || descent.pass(lists.weights, temperature, simd, budget),
                )
            }))
        })
    }

    /// Moves each amount on by `momentum` times its change since the last call (Nesterov, 1983).
    #[inline(always)]
    fn extrapolate(&mut self, amounts: &mut [i32], momentum: f32) {
        for (amount, earlier) in amounts.iter_mut().zip(&mut self.earlier) {
            let change = amount.wrapping_sub(std::mem::replace(earlier, *amount));
            *amount = amount.wrapping_add(whole(momentum * change as f32));
        }
    }

    /// The sum of each cluster's best value. Given a temperature, it also renews the shortlists.
    fn evaluate(
        &mut self,
        clusters: &[Cluster],
        dual: &Dual,
        values: Values,
        renewal: Option<f32>,
        budget: &mut Budget<'_>,
    ) -> Result<i64, GaveUp> {
        let jobs = dual.turns[0].iter().zip(self.shortlists.split(&dual.turns[0])).collect();
        let totals = budget.spread(jobs, |(band, mut lists), budget| {
            dual.simd.run(
                #[inline(always)]
                || {
                    let (mut total, mut scratch) = (0, Scratch::default());
                    for (own, index) in band.clusters.clone().enumerate() {
                        let values = match values {
                            Values::Unpaid => &clusters[index].values,
                            Values::Paid => {
                                dual.evaluate(index, &clusters[index], &mut scratch, budget)?
                            }
                        };
                        total += i64::from(best(values));
                        if let Some(temperature) = renewal {
                            lists.renew(own, values, temperature, dual.simd);
                        }
                    }
                    Ok(total)
                },
            )
        });
        totals.into_iter().sum()
    }
}

/// The clusters' own, or those with the dual's messages.
#[derive(Clone, Copy)]
enum Values {
    Unpaid,
    Paid,
}
