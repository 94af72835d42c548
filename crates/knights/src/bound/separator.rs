//! Separators: the sets of cells on which clusters must agree, as in a join graph (Mateescu, Kask,
//! Gogate and Dechter, 2010).

use std::ops::Range;

use bivalent_rules::knights::certificate::Message;

use super::cluster::{Cluster, holders};
use crate::bits::ones;
use crate::budget::{Budget, GaveUp};
use crate::graph::Graph;
use crate::tuning::tuned;

/// Numbering the states takes 6 bytes for every way to place knights on so many cells.
pub(super) const MOST_CELLS: usize = 22;
const PAIR_WORK: u64 = 200;

/// Cells that two clusters share.
#[derive(Clone)]
pub(super) struct Separator {
    pub cells: Vec<usize>,
    pub clusters: [usize; 2],
}

impl Separator {
    /// That of a verified message on this graph.
    pub fn of(Message { from, to, cells, .. }: &Message, graph: &Graph) -> Self {
        let cells =
            cells.iter().map(|&cell| graph.number(cell).expect("a cluster has it")).collect();
        Self { cells, clusters: [*to as usize, *from as usize] }
    }

    /// With its clusters counted from the first of `window`, if that has both.
    pub fn within(&self, window: &Range<usize>) -> Option<Self> {
        self.clusters.iter().all(|cluster| window.contains(cluster)).then(|| Self {
            cells: self.cells.clone(),
            clusters: self.clusters.map(|cluster| cluster - window.start),
        })
    }
}

/// Each cluster's links.
pub(super) fn links(clusters: &[Cluster], separators: &[Separator]) -> Vec<usize> {
    let mut links = vec![0; clusters.len()];
    for &side in separators.iter().flat_map(|separator| &separator.clusters) {
        links[side] += clusters[side].links();
    }
    links
}

/// For each cluster, those that it meets, itself too, and the bits of its cells where it does.
pub(super) type Meetings = Vec<Vec<(u32, u32)>>;

pub(super) fn meetings(
    clusters: &[Cluster],
    cells: usize,
    threads: usize,
    budget: &mut Budget<'_>,
) -> Result<Meetings, GaveUp> {
    let holders = holders(clusters, cells);
    budget.spread_over(clusters.len(), threads, |own, budget| {
        let mut shared = vec![0; clusters.len()];
        Result::from_iter(clusters[own].iter().map(|cluster| {
            let mut others = Vec::new();
            for (bit, &cell) in cluster.cells.iter().enumerate() {
                for &other in &holders[cell] {
                    others.extend((shared[other] == 0).then_some(other));
                    shared[other] |= 1 << bit;
                }
            }
            budget.charge(PAIR_WORK * others.len() as u64)?;
            others.sort_unstable();
            let meeting = |&other: &usize| (other as u32, std::mem::take(&mut shared[other]));
            Ok(others.iter().map(meeting).collect())
        }))
    })
}

/// Enough separators that any two clusters agree on the cells they share, if need be through others.
pub(super) fn find(
    clusters: &[Cluster],
    meetings: &Meetings,
    threads: usize,
    budget: &mut Budget<'_>,
) -> Result<Vec<Separator>, GaveUp> {
    let find = |own, budget: &mut Budget<'_>| find_from(own, clusters, meetings, budget);
    Ok(in_batches(budget.spread_over(clusters.len(), threads, find)?, clusters.len()))
}

/// The separators on the sets of cells whose first holder is one of `own`.
fn find_from(
    own: Range<usize>,
    clusters: &[Cluster],
    meetings: &Meetings,
    budget: &mut Budget<'_>,
) -> Result<Vec<Separator>, GaveUp> {
    let shared_cells = |a: usize, b: usize| {
        let found = meetings[a].binary_search_by_key(&(b as u32), |meeting| meeting.0);
        found.map_or(0, |at| meetings[a][at].1.count_ones())
    };

    let mut separators = Vec::new();
    for (index, cluster) in own.clone().zip(&clusters[own]) {
        let later = meetings[index].iter().filter(|meeting| meeting.0 as usize > index);
        let mut candidates: Vec<u32> = later.map(|meeting| meeting.1).collect();
        candidates.sort_unstable();
        candidates.dedup();
        for bits in candidates {
            let holders = meetings[index].iter().filter(|meeting| meeting.1 & bits == bits);
            let mut holders = holders.map(|meeting| meeting.0 as usize).peekable();
            if holders.peek() != Some(&index) {
                continue;
            }
            let holders: Vec<usize> = holders.collect();
            budget.charge(PAIR_WORK * (10 + holders.len().pow(2) / 4) as u64)?;
            // Holders that share more cells agree already. The smallest table speaks for them.
            let groups = groups(holders, |a, b| shared_cells(a, b) > bits.count_ones());
            let size = |&at: &usize| clusters[at].rows.len();
            let speakers =
                groups.into_iter().filter_map(|group| group.into_iter().min_by_key(size));
            let mut speakers: Vec<usize> = speakers.collect();
            speakers.sort_by_key(size);
            for &other in &speakers[1..] {
                let mut cells = Vec::from_iter(ones(bits).map(|bit| cluster.cells[bit]));
                cells.sort_unstable();
                cells.truncate(MOST_CELLS);
                separators.push(Separator { cells, clusters: [other, speakers[0]] });
            }
        }
    }
    Ok(separators)
}

/// The connected components of `items`.
fn groups(mut items: Vec<usize>, are_joined: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut groups = Vec::new();
    while let Some(first) = items.pop() {
        let (mut group, mut visited) = (vec![first], 0);
        while let Some(&member) = group.get(visited) {
            group.extend(items.extract_if(.., |&mut other| are_joined(member, other)));
            visited += 1;
        }
        groups.push(group);
    }
    groups
}

/// Nearly the same order, in runs whose separators have no cluster in common.
fn in_batches(separators: Vec<Separator>, clusters: usize) -> Vec<Separator> {
    let mut is_taken = vec![false; clusters];
    let (mut ordered, mut waiting) = (Vec::<Separator>::new(), Vec::new());
    let mut coming = separators.into_iter();
    loop {
        waiting.extend(coming.by_ref().take(tuned!(batch_lookahead, usize) - waiting.len()));
        if waiting.is_empty() {
            return ordered;
        }
        let start = ordered.len();
        ordered.extend(waiting.extract_if(.., |Separator { clusters, .. }| {
            let is_free = !(is_taken[clusters[0]] | is_taken[clusters[1]]);
            clusters.iter().for_each(|&cluster| is_taken[cluster] |= is_free);
            is_free
        }));
        for cluster in ordered[start..].iter().flat_map(|separator| separator.clusters) {
            is_taken[cluster] = false;
        }
    }
}
