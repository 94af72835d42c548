//! Clusters: sets of cells, each with a table of all the ways to place knights on it.

use crate::proof::graph::Graph;
use crate::proof::meter::{GaveUp, Meter};

pub(super) const MOST_CELLS: usize = 24;
const ENTRY_WORK: u64 = 80;
const MOTIF_WORK: u64 = 200;

pub(super) struct Cluster {
    pub cells: Vec<usize>,
    /// A bit for each of `cells`. Every valid placement of the board agrees with one entry.
    pub entries: Vec<u32>,
}

impl Cluster {
    /// Adds a cell, unless the table would then have more than `most_entries`.
    fn try_add(&mut self, cell: usize, graph: &Graph, most_entries: usize) -> bool {
        if self.cells.len() == MOST_CELLS {
            return false;
        }
        let new = 1 << self.cells.len();
        self.cells.push(cell);
        let bit = |cell| self.cells.iter().position(|&own| own == cell).map_or(0, |at| 1u32 << at);
        let mut entries: Vec<u32> = self.entries.iter().flat_map(|&old| [old, old | new]).collect();
        for near in graph.neighbours(cell).chain([cell]).filter(|&near| bit(near) != 0) {
            let (own, need) = (bit(near), graph.need(near) as u32);
            let inside: u32 = graph.neighbours(near).map(bit).sum();
            let outside =
                graph.neighbours(near).filter(|&far| bit(far) == 0 && graph.need(far) > 0);
            let partners = need.saturating_sub(outside.count() as u32)..=need;
            let mut len = 0;
            for index in 0..entries.len() {
                let entry = entries[index];
                entries[len] = entry;
                len += usize::from(
                    (entry & own == 0) | partners.contains(&(entry & inside).count_ones()),
                );
            }
            entries.truncate(len);
        }
        let fits = entries.len() <= most_entries;
        if fits {
            self.entries = entries;
        } else {
            self.cells.pop();
        }
        fits
    }
}

/// Covers the motifs with few clusters. Each begins as a motif that none holds yet, and takes the
/// cell that does most to complete other such motifs, for as long as its table stays small.
pub(super) fn cover(
    graph: &Graph,
    motifs: &[Vec<usize>],
    most_entries: usize,
    meter: &mut Meter<'_, '_>,
) -> Result<Vec<Cluster>, GaveUp> {
    let mut motifs_of = vec![Vec::new(); graph.len()];
    for (index, motif) in motifs.iter().enumerate() {
        motif.iter().for_each(|&cell| motifs_of[cell].push(index));
    }
    // A motif pulls at its cells, five times as hard for each that the cluster has gained.
    let pull = |missing: usize| 5u64.pow(16 - missing as u32);
    let mut pulls = vec![0; graph.len()];
    let mut missing: Vec<usize> = motifs.iter().map(Vec::len).collect();
    let mut is_held = vec![false; motifs.len()];
    let mut clusters = Vec::new();
    for first in 0..motifs.len() {
        if std::mem::replace(&mut is_held[first], true) {
            continue;
        }
        let mut cluster = Cluster { cells: Vec::new(), entries: vec![0] };
        let (mut pulled, mut begun) = (Vec::new(), Vec::new());
        loop {
            let outside = pulled.iter().filter(|cell| !cluster.cells.contains(cell));
            let strongest = || outside.max_by_key(|&&cell| pulls[cell]);
            let Some(&cell) = motifs[first].get(cluster.cells.len()).or_else(strongest) else {
                break;
            };
            meter.charge(
                ENTRY_WORK * cluster.entries.len() as u64
                    + MOTIF_WORK * (motifs_of[cell].len() + 30) as u64,
            )?;
            if !cluster.try_add(cell, graph, most_entries) {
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
        cluster.entries.shrink_to_fit();
        clusters.push(cluster);
    }
    // Clusters that overlap are worked on together, so they should be near in memory.
    clusters.sort_by_key(|cluster| cluster.cells.iter().sum::<usize>() / cluster.cells.len());
    Ok(clusters)
}
