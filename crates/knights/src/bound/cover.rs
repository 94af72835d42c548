//! The first clusters of a relaxation: a greedy set cover of the *motifs*, which some cluster
//! should hold whole. A *star* is a cell with its neighbours, on which one knight's rule can be told.
//! A *square* is a cycle of four attacks, the shortest that there is, around which stars cannot see.
//!
//! Invariant: every cell is in some cluster, and its shares add up to a whole knight or more.

use super::cluster::{Cluster, ROW_WORK, holders};
use super::packing::pack;
use crate::budget::{Budget, GaveUp};
use crate::certify::UNIT;
use crate::graph::Graph;
use crate::tuning::tuned;

const MOTIF_WORK: u64 = 200;
const PAIR_WORK: u64 = 400;

/// Covers the motifs with few clusters. Each begins as a motif that none holds yet, and takes the
/// cell that does most to complete other such motifs, for as long as its table stays small.
pub(super) fn cover(
    graph: &Graph,
    most_entries: usize,
    budget: &mut Budget<'_>,
) -> Result<Vec<Cluster>, GaveUp> {
    let motifs = motifs(graph, budget)?;
    let mut motifs_of = vec![Vec::new(); graph.len()];
    for (index, motif) in motifs.iter().enumerate() {
        motif.iter().for_each(|&cell| motifs_of[cell].push(index));
    }
    // A motif pulls at its cells, five times as hard for each that the cluster has gained. The
    // largest motif, a star, has 9.
    let pull = |missing: usize| 5u64.pow(9 - missing as u32);
    let mut pulls = vec![0; graph.len()];
    let mut missing: Vec<usize> = motifs.iter().map(Vec::len).collect();
    let mut is_held = vec![false; motifs.len()];
    let (extra_entries, strip) =
        (most_entries.min(tuned!(first_entries, usize)), tuned!(cluster_strip, usize));
    let mut clusters = Vec::new();
    for first in 0..motifs.len() {
        if std::mem::replace(&mut is_held[first], true) {
            continue;
        }
        let mut cluster = Cluster::empty();
        let (mut pulled, mut begun) = (Vec::new(), Vec::new());
        loop {
            let outside = pulled.iter().filter(|cell| !cluster.cells.contains(cell));
            let strongest = || outside.max_by_key(|&&cell| pulls[cell]);
            let Some(&cell) = motifs[first].get(cluster.cells.len()).or_else(strongest) else {
                break;
            };
            budget.charge(
                ROW_WORK * cluster.rows.len() as u64
                    + MOTIF_WORK * (motifs_of[cell].len() + 30) as u64,
            )?;
            // A star has up to 284 entries, and one that is cut short loses its knight's rule.
            let is_extra = cluster.cells.len() >= motifs[first].len();
            let room = if is_extra { extra_entries } else { most_entries };
            if !cluster.try_add(cell, graph, room) {
                break;
            }
            motifs_of[cell].retain(|&index| !is_held[index]);
            for &index in &motifs_of[cell] {
                let is_new = missing[index] == motifs[index].len();
                let before = if is_new { 0 } else { pull(missing[index]) };
                begun.extend(is_new.then_some(index));
                missing[index] -= 1;
                is_held[index] = missing[index] == 0;
                let more = pull(missing[index]) - before;
                for &other in &motifs[index] {
                    pulled.extend((pulls[other] == 0).then_some(other));
                    pulls[other] += more;
                }
            }
        }
        pulled.into_iter().for_each(|cell| pulls[cell] = 0);
        begun.into_iter().for_each(|index| missing[index] = motifs[index].len());
        clusters.push(cluster);
    }
    // Clusters that overlap are worked on together, so they should be near in memory.
    clusters.sort_by_cached_key(|Cluster { cells, .. }| {
        let along: usize = cells.iter().map(|&cell| graph.along(cell)).sum();
        (along / cells.len() / strip, cells.iter().sum::<usize>() / cells.len())
    });
    // Each knight's worth is split evenly among the clusters that hold its cell.
    let holders = holders(&clusters, graph.len());
    assert!(holders.iter().all(|holders| !holders.is_empty()), "every knight is counted");
    for cluster in &mut clusters {
        budget.charge((cluster.cells.len() * cluster.entries) as u64)?;
        cluster.set_shares(|_, cell| (UNIT as usize).div_ceil(holders[cell].len()) as i32);
        pack(cluster, budget)?;
    }
    Ok(clusters)
}

/// Every star, with its middle first, and every square. The largest come first.
fn motifs(graph: &Graph, budget: &mut Budget<'_>) -> Result<Vec<Vec<usize>>, GaveUp> {
    let mut motifs: Vec<Vec<usize>> = Vec::new();
    for cell in 0..graph.len() {
        motifs.push([cell].into_iter().chain(graph.neighbours(cell)).collect());
        // Each square is found once, from its lowest corner.
        let above = |own: usize, least: usize| graph.neighbours(own).filter(move |&at| at > least);
        for left in above(cell, cell) {
            for right in above(cell, left) {
                budget.charge(PAIR_WORK)?;
                let far =
                    above(left, cell).find(|&far| graph.neighbours(right).any(|at| at == far));
                motifs.extend(far.map(|far| vec![cell, left, right, far]));
            }
        }
    }
    motifs.sort_by_key(|motif| std::cmp::Reverse(motif.len()));
    Ok(motifs)
}
