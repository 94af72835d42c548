//! Orders a cluster's cells so that its rows are full. Time and memory go by rows, and the four
//! cells of the lanes fill them best if they leave each other free.
//!
//! Invariant: each way to place knights on the cluster keeps its value.

use std::array::from_fn;

use super::cluster::{Cluster, NO_ENTRY, ROW_WORK, Row};
use super::lanes::{LANE_CELLS, LANES, Vector, WITH_KNIGHT};
use crate::budget::{Budget, GaveUp};

/// For each row and each cell outside the lanes.
const COUNT_WORK: u64 = 20;

/// Swaps a cell of the lanes with another, for as long as that saves rows.
pub(super) fn pack(cluster: &mut Cluster, budget: &mut Budget<'_>) -> Result<(), GaveUp> {
    loop {
        let (rows, outside) = (&cluster.rows, LANE_CELLS..cluster.cells.len());
        budget.charge(COUNT_WORK * (rows.len() * outside.len()) as u64)?;
        let swaps = outside.flat_map(|outer| {
            rows_after_swaps(rows, outer).into_iter().zip(0..).map(move |own| (own, outer))
        });
        match swaps.min() {
            Some(((after, inner), outer)) if after < rows.len() => {
                budget.charge(ROW_WORK * rows.len() as u64)?;
                swap(cluster, inner, outer);
            }
            _ => return Ok(()),
        }
    }
}

/// The rows that differ only on the cell at `outer`, as their knights without it, and the numbers of
/// the row with no knight there and the row with one.
fn pairs(rows: &[Row], outer: usize) -> impl Iterator<Item = (u32, [Option<usize>; 2])> {
    let mut halves = [0, 1].map(|knight| {
        let half =
            rows.iter().enumerate().filter(move |(_, row)| row.knights >> outer & 1 == knight);
        half.map(move |(at, row)| (row.knights & !(1 << outer), at)).peekable()
    });
    std::iter::from_fn(move || {
        let knights = halves.iter_mut().filter_map(|half| Some(half.peek()?.0)).min()?;
        Some((knights, halves.each_mut().map(|half| Some(half.next_if(|own| own.0 == knights)?.1))))
    })
}

/// For each cell of the lanes, the rows that there would be with the cell at `outer` in its place.
fn rows_after_swaps(rows: &[Row], outer: usize) -> [usize; LANE_CELLS] {
    pairs(rows, outer).fold([0; LANE_CELLS], |counts, (_, pair)| {
        let lanes = pair.into_iter().flatten().fold(0, |lanes, at| lanes | rows[at].lanes);
        let has = |some: u16| usize::from(lanes & some != 0);
        from_fn(|inner| counts[inner] + has(WITH_KNIGHT[inner]) + has(!WITH_KNIGHT[inner]))
    })
}

fn swap(cluster: &mut Cluster, inner: usize, outer: usize) {
    let mut swapped = Vec::new();
    for (knights, pair) in pairs(&cluster.rows, outer) {
        let pair = pair.map(|at| at.map_or(&Vector([NO_ENTRY; LANES]), |at| &cluster.values[at]));
        for knight in [0, 1] {
            let value =
                |lane: usize| pair[lane >> inner & 1].0[lane & !(1 << inner) | knight << inner];
            let values = Vector(from_fn(value));
            let lanes =
                values.0.iter().rfold(0, |lanes, &own| lanes << 1 | u16::from(own != NO_ENTRY));
            let row = Row { knights: knights | (knight as u32) << outer, lanes };
            swapped.extend((lanes != 0).then_some((row, values)));
        }
    }
    swapped.sort_by_cached_key(|(row, _)| row.knights);
    (cluster.rows, cluster.values) = swapped.into_iter().unzip();
    cluster.cells.swap(inner, outer);
}
