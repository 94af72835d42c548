//! One stage's annealing, window by window. A *window* is a run of clusters whose messages fit the
//! memory. Those across its seams wait for the next *sweep*, whose seams are elsewhere.

use std::ops::Range;

use super::bands;
use super::cluster::{Cluster, in_knights, total, total_for};
use super::dual::Dual;
use super::pursuit::Belief;
use super::relaxation::Relaxation;
use super::schedule::Stage;
use super::separator::Separator;
use super::smoother::{Smoothing, cooled, scaled};
use crate::budget::{Budget, GaveUp};
use crate::tuning::tuned;

/// What a stage is to do.
pub(super) struct Plan<'p> {
    pub stage: Stage,
    pub separators: &'p [Separator],
    /// Of each cluster.
    pub links: &'p [usize],
    /// The stage ends once the bound is down to this.
    pub floor: usize,
}

impl Relaxation<'_> {
    /// Anneals the messages. If a stage follows, it adds them to the values and returns the beliefs.
    pub(super) fn anneal(
        &mut self,
        plan @ Plan { stage, links, .. }: &Plan<'_>,
        budget: &mut Budget<'_>,
    ) -> Result<Vec<Belief>, GaveUp> {
        let count = links.iter().sum::<usize>().div_ceil(self.setting.most_links()).max(1);
        let sweeps =
            if count > 1 { (stage.link_work / tuned!(stage_sweep_work)) as usize } else { 1 };
        let sweeps = sweeps.clamp(1, tuned!(most_stage_sweeps, usize));
        let temperatures = scaled(stage.hot..stage.cold, self.setting.graph, &self.clusters);
        let after = |sweep: usize| cooled(&temperatures, sweep as f32 / sweeps as f32);
        let (mut beliefs, mut sum) = (Vec::new(), total(&self.clusters));
        let mut links_left = sweeps * links.iter().sum::<usize>();
        for sweep in 0..sweeps {
            beliefs.clear();
            for window in bands::runs(links, count, (stage.number + sweep) % 2 == 1) {
                let own: usize = links[window.clone()].iter().sum();
                let work = match stage.is_last {
                    true if own == links_left => f32::INFINITY,
                    true => budget.affordable() as f32 * own as f32 / links_left as f32,
                    false => stage.link_work * own as f32 / sweeps as f32,
                };
                links_left -= own;
                let outside = sum - total(&self.clusters[window.clone()]);
                let smoothing = Smoothing {
                    temperatures: after(sweep)..after(sweep + 1),
                    work: work as u64,
                    enough: total_for(plan.floor) - outside,
                };
                let is_last = stage.is_last && sweep + 1 == sweeps;
                let step = Window { clusters: window, outside, smoothing, is_last };
                beliefs.append(&mut self.anneal_window(step, plan, budget)?);
                sum = outside + self.smoothers[0].total;
                if self.bound <= plan.floor {
                    return Ok(beliefs);
                }
            }
        }
        Ok(beliefs)
    }

    /// What the window gains is kept even if it is cut short.
    fn anneal_window(
        &mut self,
        Window { clusters: window, outside, smoothing, is_last }: Window,
        plan: &Plan<'_>,
        budget: &mut Budget<'_>,
    ) -> Result<Vec<Belief>, GaveUp> {
        let (clusters, bands) = (&self.clusters[window.clone()], self.setting.bands());
        let mut separators =
            Vec::from_iter(plan.separators.iter().filter_map(|own| own.within(&window)));
        let turns = bands::arrange(&mut separators, &plan.links[window.clone()], bands);
        let mut dual = Dual::in_turns(clusters, &separators, turns, self.setting.simd(), budget)?;
        let smoother = &mut self.smoothers[0];
        let ending = smoother.run(clusters, &mut dual, &smoothing, budget);
        if is_last || ending.is_err() {
            for (index, Cluster { cells, rows, .. }) in clusters.iter().enumerate() {
                let knights = smoother.shortlists.likely_knights(index, rows);
                (0..cells.len()).for_each(|bit| self.likely[cells[bit]] = knights >> bit & 1 != 0);
            }
        }
        let sum = outside + smoother.total;
        self.bound = self.bound.min(in_knights(sum));
        if self.open_evidence().is_some() {
            self.record(dual.payments(&separators, self.setting.graph, window.start, budget), sum);
        }
        ending?;
        if is_last || self.bound <= plan.floor {
            return Ok(Vec::new());
        }
        let (clusters, shortlists) = (&mut self.clusters[window], &self.smoothers[0].shortlists);
        dual.pay(clusters, budget)?;
        Belief::of_all(clusters, shortlists, bands, budget)
    }
}

struct Window {
    clusters: Range<usize>,
    /// The total of all other clusters.
    outside: i64,
    smoothing: Smoothing,
    /// Nothing later needs its messages paid.
    is_last: bool,
}
