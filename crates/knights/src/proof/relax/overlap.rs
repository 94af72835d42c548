//! Where clusters overlap, and so must agree.

use super::cluster::{Cluster, MOST_CELLS};
use crate::proof::meter::{GaveUp, Meter};

const PAIR_WORK: u64 = 200;
const ENTRY_WORK: u64 = 28;

/// Indexed by a state, with no check.
pub(super) type ByState<T> = Box<[T; 1 << 16]>;

pub(super) fn by_state<T: Clone + Default + std::fmt::Debug>() -> ByState<T> {
    vec![T::default(); 1 << 16].try_into().expect("the length is right")
}

/// Cells that several clusters share.
pub(super) struct Overlap {
    pub cells: Vec<usize>,
    pub clusters: Vec<usize>,
}

/// One cluster's view of an overlap.
pub(super) struct Side {
    pub cluster: usize,
    /// The state of the overlap in each entry of the cluster's table.
    pub states: Vec<u16>,
}

/// Enough overlaps that any two clusters agree on all the cells they share, if need be through others.
pub(super) fn find(
    clusters: &[Cluster],
    clusters_of: &[Vec<usize>],
    meter: &mut Meter<'_, '_>,
) -> Result<Vec<Overlap>, GaveUp> {
    // For each cluster, those that it meets, itself too, and the bits of the cells where it does.
    let mut meetings: Vec<Vec<(usize, u32)>> = Vec::new();
    let mut shared = vec![0; clusters.len()];
    for cluster in clusters {
        let mut others = Vec::new();
        for (bit, &cell) in cluster.cells.iter().enumerate() {
            for &other in &clusters_of[cell] {
                others.extend((shared[other] == 0).then_some(other));
                shared[other] |= 1 << bit;
            }
        }
        meter.charge(PAIR_WORK * others.len() as u64)?;
        others.sort_unstable();
        meetings.push(
            others.iter().map(|&other| (other, std::mem::take(&mut shared[other]))).collect(),
        );
    }
    let shared_cells = |a: usize, b| {
        let found = meetings[a].binary_search_by_key(&b, |meeting| meeting.0);
        found.map_or(0, |at| meetings[a][at].1.count_ones())
    };

    let mut overlaps = Vec::new();
    for (index, cluster) in clusters.iter().enumerate() {
        let later = meetings[index].iter().filter(|meeting| meeting.0 > index);
        let mut candidates: Vec<u32> = later.map(|meeting| meeting.1).collect();
        candidates.sort_unstable();
        candidates.dedup();
        for bits in candidates {
            let holders = meetings[index].iter().filter(|meeting| meeting.1 & bits == bits);
            let mut holders = holders.map(|meeting| meeting.0).peekable();
            if holders.peek() != Some(&index) {
                continue;
            }
            let holders: Vec<usize> = holders.collect();
            meter.charge(PAIR_WORK * (10 + holders.len().pow(2) / 4) as u64)?;
            // Holders that share more cells agree already. The smallest table speaks for them.
            let groups = groups(holders, |a, b| shared_cells(a, b) > bits.count_ones());
            if groups.len() > 1 {
                let smallest = |group: Vec<usize>| {
                    group.into_iter().min_by_key(|&at| clusters[at].entries.len())
                };
                let cells =
                    cluster.cells.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 != 0);
                overlaps.push(Overlap {
                    cells: cells.map(|(_, &cell)| cell).collect(),
                    clusters: groups.into_iter().filter_map(smallest).collect(),
                });
            }
        }
    }
    Ok(overlaps)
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

/// Numbers the states of overlaps.
pub(super) struct Numbering {
    /// By the knights on the overlap. All zero between uses.
    numbers: Vec<u16>,
}

impl Numbering {
    pub fn new() -> Self {
        Self { numbers: vec![0; 1 << MOST_CELLS] }
    }

    /// The sides of `overlap`, and its number of states. The knights on its cells alone decide an
    /// entry's state. Those that the first cluster rules out all have state 0.
    pub fn sides(
        &mut self,
        overlap: &Overlap,
        clusters: &[Cluster],
        meter: &mut Meter<'_, '_>,
    ) -> Result<(Vec<Side>, usize), GaveUp> {
        let entries =
            overlap.clusters.iter().map(|&index| clusters[index].entries.len() as u64 + 50);
        meter.charge(ENTRY_WORK * entries.sum::<u64>())?;
        let (mut sides, mut numbered) = (Vec::new(), Vec::new());
        for &index in &overlap.clusters {
            let Cluster { cells, entries } = &clusters[index];
            let mut keys = vec![0u32; entries.len()];
            for cell in &overlap.cells {
                let bit = cells
                    .iter()
                    .position(|own| own == cell)
                    .expect("the cluster holds the overlap");
                keys.iter_mut()
                    .zip(entries)
                    .for_each(|(key, entry)| *key = *key << 1 | entry >> bit & 1);
            }
            if sides.is_empty() {
                for &key in &keys {
                    if self.numbers[key as usize] == 0 {
                        numbered.push(key);
                        self.numbers[key as usize] =
                            numbered.len().try_into().expect("tables are small");
                    }
                }
            }
            let states = keys.iter().map(|&key| self.numbers[key as usize]).collect();
            sides.push(Side { cluster: index, states });
        }
        numbered.iter().for_each(|&key| self.numbers[key as usize] = 0);
        Ok((sides, numbered.len() + 1))
    }
}
