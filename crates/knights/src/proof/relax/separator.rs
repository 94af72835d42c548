//! Separators: the sets of cells on which clusters must agree, as in a join graph (Mateescu, Kask,
//! Gogate and Dechter, 2010).
//!
//! Invariant: the knights on a separator's cells alone decide its state, the same on every side.

use std::ops::Range;

use super::cluster::{Cluster, holders};
use crate::proof::meter::{GaveUp, Meter};

/// [`Numbering`] has a slot for every way to place knights on so many cells: 8 MB.
const MOST_CELLS: usize = 22;
const PAIR_WORK: u64 = 200;
const ENTRY_WORK: u64 = 20;

/// Indexed by a state's number, with no check.
pub(super) type ByState<T> = Box<[T; 1 << 16]>;

pub(super) fn by_state<T: Clone + Default + std::fmt::Debug>() -> ByState<T> {
    vec![T::default(); 1 << 16].try_into().expect("the length is right")
}

/// Cells that several clusters share.
pub(super) struct Separator {
    pub cells: Vec<usize>,
    pub clusters: Vec<usize>,
}

impl Separator {
    /// Its sides among these clusters, counted from the first of them, if there are two or more.
    pub fn within(&self, window: &Range<usize>) -> Option<Self> {
        let inside = self.clusters.iter().filter(|cluster| window.contains(cluster));
        let clusters: Vec<usize> = inside.map(|cluster| cluster - window.start).collect();
        (clusters.len() > 1).then(|| Self { cells: self.cells.clone(), clusters })
    }
}

/// One cluster's view of a separator.
pub(super) struct Side {
    pub cluster: usize,
    /// The number of the separator's state in each entry of the cluster's table.
    pub states: Vec<u16>,
}

/// For each cluster, those that it meets, itself too, and the bits of its cells where it does.
pub(super) type Meetings = Vec<Vec<(usize, u32)>>;

pub(super) fn meetings(
    clusters: &[Cluster],
    cells: usize,
    meter: &mut Meter<'_, '_>,
) -> Result<Meetings, GaveUp> {
    let holders = holders(clusters, cells);
    let (mut meetings, mut shared) = (Vec::new(), vec![0; clusters.len()]);
    for cluster in clusters {
        let mut others = Vec::new();
        for (bit, &cell) in cluster.cells.iter().enumerate() {
            for &other in &holders[cell] {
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
    Ok(meetings)
}

/// Enough separators that any two clusters agree on the cells they share, if need be through others.
pub(super) fn find(
    clusters: &[Cluster],
    meetings: &Meetings,
    meter: &mut Meter<'_, '_>,
) -> Result<Vec<Separator>, GaveUp> {
    let shared_cells = |a: usize, b| {
        let found = meetings[a].binary_search_by_key(&b, |meeting| meeting.0);
        found.map_or(0, |at| meetings[a][at].1.count_ones())
    };

    let mut separators = Vec::new();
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
                separators.push(Separator {
                    cells: cells.map(|(_, &cell)| cell).take(MOST_CELLS).collect(),
                    clusters: groups.into_iter().filter_map(smallest).collect(),
                });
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

/// Numbers the states of separators.
pub(super) struct Numbering {
    /// By the knights on the separator, one more than the state's number. All zero between uses.
    numbers: Vec<u16>,
}

impl Numbering {
    pub fn new(separators: &[Separator]) -> Self {
        let widest = separators.iter().map(|separator| separator.cells.len()).max();
        Self { numbers: vec![0; 1 << widest.unwrap_or(0)] }
    }

    /// The sides of `separator`, and the knights of each state that some side has.
    pub fn sides(
        &mut self,
        separator: &Separator,
        clusters: &[Cluster],
        meter: &mut Meter<'_, '_>,
    ) -> Result<(Vec<Side>, Vec<u32>), GaveUp> {
        let (mut sides, mut numbered) = (Vec::new(), Vec::new());
        for &index in &separator.clusters {
            let Cluster { cells, entries, .. } = &clusters[index];
            meter.charge(ENTRY_WORK * (entries.len() as u64 + 50))?;
            let mut keys = vec![0u32; entries.len()];
            for cell in separator.cells.iter().rev() {
                let bit = cells.iter().position(|own| own == cell).expect("a side has every cell");
                for (key, entry) in keys.iter_mut().zip(entries) {
                    *key = *key << 1 | entry >> bit & 1;
                }
            }
            let mut states = vec![0; keys.len()];
            for (state, key) in states.iter_mut().zip(keys) {
                let number = &mut self.numbers[key as usize];
                if *number == 0 {
                    numbered.push(key);
                    *number = numbered.len().try_into().map_err(|_| GaveUp)?;
                }
                *state = *number - 1;
            }
            sides.push(Side { cluster: index, states });
        }
        numbered.iter().for_each(|&key| self.numbers[key as usize] = 0);
        Ok((sides, numbered))
    }
}
