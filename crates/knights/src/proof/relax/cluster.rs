//! Clusters: sets of cells, each with a table of all the ways to place knights on it.
//!
//! Invariant: every valid placement of the board agrees with one entry of every table.

use crate::proof::graph::Graph;

/// An entry is a `u32`.
pub(super) const MOST_CELLS: usize = 32;
/// For each entry of a table that takes another cell.
pub(super) const ENTRY_WORK: u64 = 80;

#[derive(Default)]
pub(super) struct Cluster {
    pub cells: Vec<usize>,
    /// The cluster's part of the worth of a knight on each of `cells`.
    pub shares: Vec<i32>,
    /// A bit for each of `cells`.
    pub entries: Vec<u32>,
    /// For each entry, the shares of its knights, and all that messages have paid it.
    pub values: Vec<i32>,
    /// The entries that were tried, cell by cell, to make the table.
    pub tried: usize,
}

impl Cluster {
    pub fn empty() -> Self {
        Self { entries: vec![0], values: vec![0], ..Self::default() }
    }

    /// How far the entry of a valid placement falls short of the best one. Over all clusters these
    /// add up to the gap between the placement and the bound, and so show where the gap lies.
    pub fn gap(&self, knights: &[bool]) -> i64 {
        let own = self.cells.iter().rev().fold(0, |own, &cell| own << 1 | u32::from(knights[cell]));
        let at = self.entries.iter().position(|&entry| entry == own);
        let value = self.values[at.expect("a valid placement agrees with one entry")];
        i64::from(best(&self.values)) - i64::from(value)
    }

    /// Adds a cell with no share, unless the table would then have more than `most_entries`.
    /// An entry keeps its value, with or without a knight on the new cell.
    pub fn try_add(&mut self, cell: usize, graph: &Graph, most_entries: usize) -> bool {
        if self.cells.len() == MOST_CELLS {
            return false;
        }
        let new = 1 << self.cells.len();
        self.cells.push(cell);
        let bit = |cell| self.cells.iter().position(|&own| own == cell).map_or(0, |at| 1u32 << at);
        let entries: Vec<u32> = self.entries.iter().flat_map(|&old| [old, old | new]).collect();
        let mut is_kept = vec![true; entries.len()];
        for near in graph.neighbours(cell).chain([cell]).filter(|&near| bit(near) != 0) {
            let (own, need) = (bit(near), graph.need(near) as u32);
            let inside: u32 = graph.neighbours(near).map(bit).sum();
            let outside =
                graph.neighbours(near).filter(|&far| bit(far) == 0 && graph.need(far) > 0);
            let fewest = need.saturating_sub(outside.count() as u32);
            for (is_kept, entry) in is_kept.iter_mut().zip(&entries) {
                let partners = (entry & inside).count_ones();
                *is_kept &= (entry & own == 0) | (fewest <= partners) & (partners <= need);
            }
        }
        let len = is_kept.iter().filter(|&&is_kept| is_kept).count();
        if len > most_entries {
            self.cells.pop();
            return false;
        }
        // One spare place lets the loop write before it knows whether the entry is kept.
        let (mut kept, mut values, mut at) = (vec![0; len + 1], vec![0; len + 1], 0);
        for (index, (&entry, is_kept)) in entries.iter().zip(is_kept).enumerate() {
            (kept[at], values[at]) = (entry, self.values[index / 2]);
            at += usize::from(is_kept);
        }
        kept.pop();
        values.pop();
        (self.entries, self.values) = (kept, values);
        self.shares.push(0);
        self.tried += entries.len();
        true
    }
}

pub(super) fn best(values: &[i32]) -> i32 {
    *values.iter().max().expect("a cluster may be left empty")
}

/// For each cell, the clusters that hold it.
pub(super) fn holders(clusters: &[Cluster], cells: usize) -> Vec<Vec<usize>> {
    let mut holders = vec![Vec::new(); cells];
    for (index, cluster) in clusters.iter().enumerate() {
        cluster.cells.iter().for_each(|&cell| holders[cell].push(index));
    }
    holders
}
