//! The bound of `--prove`: dual decomposition (Komodakis, Paragios and Tziritas, 2007) into
//! overlapping clusters, which grow where the bound is loose.
//!
//! Each knight's worth is split among the clusters that hold its cell, and the clusters pay each
//! other *messages*, which are Lagrange multipliers. A *stage* anneals the messages and adds them
//! to the clusters' values. Then some clusters take more cells, and the next stage begins.
//! Once that gains too little, the work goes to [branching].
//!
//! Invariant: the values of the entries that a valid placement agrees with add up to its knights or
//! more. So the sum of each cluster's best value is a bound at every moment.
//!
//! A *link* is one row of a cluster's table, seen from one of the cluster's separators. Both time
//! and memory go by the number of links.

mod bands;
mod branching;
mod cluster;
mod cover;
mod dual;
mod evidence;
mod lanes;
mod mapped;
mod motifs;
mod packing;
mod passing;
mod pursuit;
mod resume;
mod room;
mod schedule;
mod separator;
mod shortlist;
mod smoother;
mod states;
#[cfg(test)]
mod tests;
mod windows;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bivalent_rules::knights::certificate::Component as Claim;

use self::branching::Start;
use self::cluster::{Cluster, best};
pub(super) use self::evidence::Evidence;
pub(super) use self::lanes::Simd;
pub(crate) use self::room::Room;
use self::schedule::{Pace, Schedule, Stage};
pub(super) use self::smoother::Smoother;
use self::windows::Plan;
use super::Limits;
use super::graph::Graph;
use crate::budget::{Budget, GaveUp};
use crate::proof::tuning::{ROW_GROWTH, WHOLE_ENTRIES};

/// One knight. An `i32` then holds 2048, and the last temperature is still some fifty units.
pub(super) const UNIT: i64 = 1 << 20;

/// What a side of a separator costs beside its links, in links.
const SIDE_LINKS: usize = 10;
/// What each cell needs of the memory for links, in links: for its clusters' meetings and beliefs.
const CELL_LINKS: usize = 350;
/// The longest stage between two looks at the evidence: 8 s on a fast core, and 30 s on a slow one.
const KEPT_STAGE_WORK: f32 = 4e10;

/// Hears the bound that the evidence shows, and whether the next offer is far off. It may ask for a copy.
type Keep<'k> = dyn Fn(usize, bool, &dyn Fn() -> Evidence) + 'k;

/// The relaxation of one component.
pub(super) struct Relaxation<'r> {
    pub graph: &'r Graph,
    /// The knights of the best placement known. The work ends when the bound is down to them.
    pub floor: usize,
    /// Is asked before each stage for those that a search has found meanwhile, and for the threads
    /// that it leaves free.
    pub search: &'r dyn Fn(&mut Budget<'_>) -> (usize, usize),
    pub limits: &'r Limits,
    /// The lowest bound so far.
    pub bound: &'r AtomicUsize,
    pub evidence: Option<&'r mut Evidence>,
    /// A verified claim on the same cells, to go on from.
    pub earlier: Option<&'r Claim>,
    /// Is offered the evidence between stages, which are then kept short.
    pub keep: Option<&'r Keep<'r>>,
    /// For each cell, whether the last beliefs leave room for a knight.
    pub likely: Option<&'r mut [bool]>,
    /// One for each thread.
    pub smoothers: &'r mut [Smoother],
    /// The most threads that a stage can use.
    pub most_bands: usize,
    pub simd: Simd,
}

impl Relaxation<'_> {
    /// Lowers the bound until the budget ends or the placement is proved the best.
    pub fn tighten(&mut self, budget: &mut Budget<'_>) -> Result<(), GaveUp> {
        let (graph, most_entries) = (self.graph, self.limits.cluster_entries);
        if let Some(whole) = cover::whole(graph, WHOLE_ENTRIES.min(most_entries), budget)? {
            self.tighten_to(total(&whole));
            self.record(&whole);
            return Ok(());
        }
        let spare_links = self.limits.links.saturating_sub(CELL_LINKS * graph.len());
        // Tables that grow on many threads leave holes in the heap, which take up to a quarter.
        let holes = spare_links / 4 * (self.most_bands - 1) / self.most_bands;
        let most_links = (spare_links - holes).max(self.limits.links / 6);
        let resumed = self.earlier.map(|claim| self.resume(claim, most_links, budget));
        let resumed = resumed.transpose()?.flatten();
        if let Some((clusters, claim)) = resumed.as_ref().zip(self.earlier)
            && !claim.branches.is_empty()
        {
            return self.branch(clusters, Start::Branches(claim), budget);
        }
        let mut schedule = Schedule::new(resumed.is_some());
        let mut clusters = match resumed {
            Some(clusters) => clusters,
            None => cover::cover(graph, &motifs::find(graph, budget)?, most_entries, budget)?,
        };
        let scale = graph.len() as f32 / clusters.len() as f32;
        let mut pace = Pace::new(self.most_bands);
        for number in 0.. {
            let threads = self.hear_of_search(budget).min(self.most_bands);
            pace.go_on_with(threads, budget);
            if self.is_proved() {
                break;
            }
            let meetings = separator::meetings(&clusters, graph.len(), budget)?;
            let separators = separator::find(&clusters, &meetings, threads, budget)?;
            let links = windows::links(&clusters, &separators);
            let all_links = links.iter().sum::<usize>().max(1) as f32;
            let gap = (total(&clusters) - UNIT * self.floor as i64) as f32 / UNIT as f32;
            let affordable = pace.affordable(budget) / all_links;
            let mut stage = schedule.stage(number, gap / graph.len() as f32, affordable);
            let is_root = schedule.should_branch(gap, all_links, affordable);
            if is_root {
                stage = Stage::BRANCH;
            }
            if let Some((keep, evidence)) = self.keep.zip(self.evidence.as_deref()) {
                // Once the evidence is full, the next stage may take hours.
                let offer = |bound| keep(bound, evidence.is_full, &|| evidence.clone());
                evidence.bound().into_iter().for_each(offer);
                let most = KEPT_STAGE_WORK * threads as f32 / all_links;
                if !evidence.is_full && stage.link_work.unwrap_or(affordable) > most {
                    stage.link_work = Some(most);
                }
            }
            let plan = Plan {
                separators: &separators,
                links: &links,
                most_links,
                threads,
                is_shifted: number % 2 == 1,
                temperatures: scale * stage.hot..scale * stage.cold,
                link_work: stage.link_work.unwrap_or(affordable),
                is_last: stage.link_work.is_none(),
            };
            let beliefs = self.settle(&mut clusters, &plan, budget)?;
            if stage.link_work.is_none() || self.is_proved() {
                break;
            }
            if is_root && self.evidence.as_ref().is_none_or(|own| !own.is_full) {
                return self.branch(&clusters, Start::Stage(separators, beliefs), budget);
            }
            drop(separators);
            // The next stage ends warm, and would spoil the certificate if it happened to fit.
            self.evidence.iter_mut().for_each(|own| own.is_full |= stage.ends_evidence);

            let (simd, cells) = (self.simd, graph.len());
            let mut picks = budget.spread_over(clusters.len(), threads, |own, budget| {
                simd.run(
                    #[inline(always)]
                    || pursuit::picks(own, &clusters, &beliefs, &meetings, cells, budget),
                )
            })?;
            picks.sort_by(|a, b| b.priority.total_cmp(&a.priority));
            let evidence = self.evidence.as_ref().filter(|own| !own.is_full);
            let headroom = evidence.map_or(f32::INFINITY, |own| own.headroom());
            let affordable = pace.affordable(budget) / all_links;
            let growth = schedule.growth(affordable, headroom, most_links as f32 / all_links);
            let rows: usize = clusters.iter().map(|cluster| cluster.rows.len()).sum();
            let wanted = (ROW_GROWTH * (growth - 1.0) * rows as f32) as usize;
            // Grown tables also have shortlists and evidence to keep.
            let room = wanted.min((self.limits.rows / 3 * 2).saturating_sub(rows));
            let gained =
                pursuit::grow(graph, &mut clusters, &picks, room, most_entries, threads, budget)?;
            if 4 * gained < wanted {
                schedule.slow_down();
            }
        }
        Ok(())
    }

    /// Brings the evidence up to these clusters, whose messages it has, unless it is full.
    fn record(&mut self, clusters: &[Cluster]) {
        if let Some(evidence) = &mut self.evidence {
            evidence.record(self.graph, clusters, Vec::new(), in_knights(total(clusters)));
        }
    }

    /// Raises the floor, and returns the threads to go on with.
    fn hear_of_search(&mut self, budget: &mut Budget<'_>) -> usize {
        let (knights, threads) = (self.search)(budget);
        self.floor = self.floor.max(knights);
        threads
    }

    fn is_proved(&self) -> bool {
        self.bound.load(Relaxed) <= self.floor
    }

    fn tighten_to(&self, total: i64) -> usize {
        self.bound.fetch_min(in_knights(total), Relaxed);
        in_knights(total)
    }
}

fn total(clusters: &[Cluster]) -> i64 {
    clusters.iter().map(|cluster| i64::from(best(&cluster.values))).sum()
}

/// A total is below 0 only in a branch that has no valid placement.
fn in_knights(total: i64) -> usize {
    usize::try_from(total / UNIT).unwrap_or(0)
}
