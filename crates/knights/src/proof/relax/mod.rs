//! The bound of `--prove`: dual decomposition (Komodakis, Paragios and Tziritas, 2007) into
//! overlapping clusters, which grow where the bound is loose.
//!
//! Each knight's worth is split among the clusters that hold its cell, and the clusters pay each
//! other *messages*, which are Lagrange multipliers. A *stage* anneals the messages and adds them
//! to the clusters' values. Then some clusters take more cells, and the next stage begins.
//!
//! Invariant: the values of the entries that a valid placement agrees with add up to its knights or
//! more. So the sum of each cluster's best value is a bound at every moment.
//!
//! A *link* is one entry of a cluster's table, seen from one of the cluster's separators. Both time
//! and memory go by the number of links.

mod anneal;
mod cluster;
mod cover;
mod dual;
mod evidence;
mod motifs;
mod passing;
mod pursuit;
mod separator;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::ops::Range;

use self::anneal::{Cooling, anneal};
use self::cluster::{Cluster, best};
use self::dual::Dual;
pub(super) use self::evidence::Evidence;
pub(crate) use self::evidence::Room;
pub(super) use self::passing::Scratch;
use self::pursuit::Belief;
use self::separator::Separator;
use super::Limits;
use super::graph::Graph;
use super::meter::{GaveUp, Meter};

/// One knight. An `i32` then holds 2048, and the last temperature is still some fifty units.
pub(super) const UNIT: i64 = 1 << 20;

/// A component with no more ways to place knights is one cluster.
const WHOLE_ENTRIES: usize = 1000;
/// What a side of a separator costs beside its links, in links.
const SIDE_LINKS: usize = 30;
/// The work for each link: of a stage, and at least of the last one.
const STAGE_WORK: f32 = 150.0;
const LAST_WORK: f32 = 380.0;
/// Temperatures are in knights, if each cell has one cluster. The first stage starts from nothing.
const FIRST_HOT: f32 = 0.04;
/// A stage ends at this times the gap for each cell. Cooling further would only be undone when the
/// clusters grow, so the stages together are one slow annealing.
const WARMTH: f32 = 0.1;
const WARMEST: f32 = 0.004;
/// A later stage starts this many times hotter than that, but hot enough for new cells to settle.
const REHEATING: f32 = 1.8;
const LEAST_HOT: f32 = 0.002;
const LAST_COLD: f32 = 0.000_07;
/// Of all links together, from one stage to the next.
const GROWTH: f32 = 1.8;

/// The relaxation of one component.
pub(super) struct Relaxation<'r> {
    pub graph: &'r Graph,
    /// The best placement known. The work ends when the bound is down to it.
    pub knights: &'r [bool],
    pub limits: &'r Limits,
    /// The lowest bound so far.
    pub bound: &'r Cell<usize>,
    pub evidence: Option<&'r mut Evidence>,
    pub scratch: &'r mut Scratch,
}

impl Relaxation<'_> {
    /// Lowers the bound until the budget ends or the placement is proved the best.
    pub fn tighten(&mut self, meter: &mut Meter<'_, '_>) -> Result<(), GaveUp> {
        let (graph, most_entries) = (self.graph, self.limits.cluster_entries);
        if let Some(whole) = cover::whole(graph, WHOLE_ENTRIES.min(most_entries), meter)? {
            let bound = self.tighten_to(total(&whole));
            self.evidence.iter_mut().for_each(|own| own.record(graph, &whole, (0, &[]), bound));
            return Ok(());
        }
        let mut clusters = cover::cover(graph, &motifs::find(graph, meter)?, most_entries, meter)?;
        let scale = graph.len() as f32 / clusters.len() as f32;
        let (mut patience, mut is_last) = (1.0, false);
        for stage in 0.. {
            let meetings = separator::meetings(&clusters, graph.len(), meter)?;
            let separators = separator::find(&clusters, &meetings, meter)?;
            let links = links(&clusters, &separators);
            let all_links = links.iter().sum::<usize>().max(1) as f32;
            // A last stage is worth having only with tables that are larger than these.
            let link_work = STAGE_WORK * patience;
            is_last |= (link_work + GROWTH * LAST_WORK) * all_links > meter.work_left() as f32;
            let gap = (total(&clusters) - UNIT * self.floor() as i64) as f32 / UNIT as f32;
            let warm = (WARMTH * gap / graph.len() as f32).min(WARMEST / patience);
            let hot = if stage == 0 { FIRST_HOT } else { LEAST_HOT.max(REHEATING * warm) };
            let cold = if is_last { LAST_COLD } else { warm.max(LAST_COLD) };
            let (mut beliefs, mut links_left) = (Vec::new(), all_links);
            for window in windows(&links, self.limits.links, stage % 2 == 1) {
                let own = links[window.clone()].iter().sum::<usize>() as f32;
                let work = match is_last {
                    true if window.end == clusters.len() => u64::MAX,
                    true => (meter.work_left() as f32 * own / links_left) as u64,
                    false => (link_work * own) as u64,
                };
                links_left -= own;
                let cooling = Cooling { temperatures: scale * hot..scale * cold, work };
                let shortlists =
                    self.settle(&mut clusters, &separators, &window, cooling, meter)?;
                if self.bound.get() <= self.floor() {
                    return Ok(());
                }
                for (cluster, shortlist) in clusters[window].iter().zip(&shortlists) {
                    beliefs.push(Belief::new(cluster, shortlist, meter)?);
                }
            }
            if is_last {
                break;
            }

            let picks = pursuit::picks(graph, &clusters, &beliefs, &meetings, self.knights, meter)?;
            // Where two more stages do not fit, the next one grows as far as the budget allows.
            let affordable = meter.work_left() as f32 / all_links;
            is_last = affordable < GROWTH * (STAGE_WORK + GROWTH * LAST_WORK);
            let growth = if is_last { affordable / LAST_WORK } else { GROWTH };
            let entries: usize = clusters.iter().map(|cluster| cluster.entries.len()).sum();
            // Larger tables also have more separators, so links grow faster than entries.
            let wanted = (0.7 * (growth - 1.0) * entries as f32) as usize;
            let room = wanted.min(self.limits.entries.saturating_sub(entries));
            let gained = pursuit::grow(graph, &mut clusters, &picks, room, most_entries, meter)?;
            // Where the tables cannot grow, slower and colder annealing is what is left to gain by.
            if 4 * gained < wanted {
                patience = (patience * GROWTH).min(100.0);
            }
        }
        Ok(())
    }

    /// Anneals the messages among the clusters of `window`, and adds them to their values.
    fn settle(
        &mut self,
        clusters: &mut [Cluster],
        separators: &[Separator],
        window: &Range<usize>,
        cooling: Cooling,
        meter: &mut Meter<'_, '_>,
    ) -> Result<Vec<passing::Shortlist>, GaveUp> {
        let own = &clusters[window.clone()];
        let others = total(&clusters[..window.start]) + total(&clusters[window.end..]);
        let separators = separators.iter().filter_map(|separator| separator.within(window));
        let mut dual = Dual::new(own, separators.collect(), meter)?;
        let (floor, bound) = (self.floor(), self.bound);
        let is_enough = |total| {
            bound.set(bound.get().min(in_knights(others + total)));
            bound.get() <= floor
        };
        let (outcome, ending) = anneal(own, &mut dual, &cooling, is_enough, self.scratch, meter);
        match outcome.values {
            Some(values) => {
                clusters[window.clone()]
                    .iter_mut()
                    .zip(values)
                    .for_each(|(own, new)| own.values = new);
            }
            None => dual.messages.clear(),
        }
        debug_assert_eq!(others + outcome.total, total(clusters));
        let bound = self.tighten_to(others + outcome.total);
        if let Some(evidence) = &mut self.evidence {
            evidence.record(self.graph, clusters, (window.start, &dual.messages), bound);
            let states: usize = dual.messages.iter().map(|own| own.amounts.len()).sum();
            meter.charge(evidence::STATE_WORK * states as u64)?;
        }
        ending.map(|()| outcome.shortlists)
    }

    fn floor(&self) -> usize {
        self.knights.iter().filter(|&&is_on| is_on).count()
    }

    fn tighten_to(&self, total: i64) -> usize {
        self.bound.set(self.bound.get().min(in_knights(total)));
        in_knights(total)
    }
}

fn total(clusters: &[Cluster]) -> i64 {
    clusters.iter().map(|cluster| i64::from(best(&cluster.values))).sum()
}

fn in_knights(total: i64) -> usize {
    usize::try_from(total / UNIT).expect("the empty placement is valid")
}

/// Each cluster's links.
fn links(clusters: &[Cluster], separators: &[Separator]) -> Vec<usize> {
    let mut links = vec![0; clusters.len()];
    for &side in separators.iter().flat_map(|separator| &separator.clusters) {
        links[side] += clusters[side].entries.len() + SIDE_LINKS;
    }
    links
}

/// Splits the clusters into runs of about equal links, each near `most_links` or below. Clusters are
/// in order along the board, so a run is a band across it. `is_shifted` moves the seams by half.
fn windows(links: &[usize], most_links: usize, is_shifted: bool) -> Vec<Range<usize>> {
    let all: usize = links.iter().sum();
    let each = all.div_ceil(all.div_ceil(most_links).max(1));
    let (mut windows, mut start) = (Vec::new(), 0);
    let mut held = if is_shifted && each < all { each / 2 } else { 0 };
    for (index, &own) in links.iter().enumerate() {
        held += own;
        if held > each || index + 1 == links.len() {
            windows.push(start..index + 1);
            (start, held) = (index + 1, 0);
        }
    }
    windows
}
