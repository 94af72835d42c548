//! The states of a separator, and how each of its two clusters finds them.
//!
//! Rows of a table that agree on the separator's cells share a *slot*: a row of scratch space. A
//! state's *place* is its slot, times sixteen, plus its [leader](super::lanes::LaneCells).
//!
//! Invariant: the knights on a separator's cells alone decide its state, the same on both sides.

use super::cluster::Cluster;
use super::lanes::{LANE_CELLS, LANES, LaneCells};
use super::mapped::band_list;
use super::separator::Separator;
use crate::bits::ones;
use crate::budget::{Budget, GaveUp};

const LINK_WORK: u64 = 40;
const STATE_WORK: u64 = 40;
const SIDE_WORK: u64 = 1500;

/// One cluster's view of a separator.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub cluster: usize,
    pub lane_cells: LaneCells,
    /// Slot 0 is counted too. No row has it: it is the place of the states that the cluster lacks.
    pub slots: usize,
    /// Where its rows begin in [`States::links`].
    pub first_link: usize,
}

/// The states of many separators, one after another.
#[derive(Default)]
pub(super) struct States {
    /// For each side, the slot of each row.
    pub links: Vec<u16>,
    /// For each state, a bit for each of its separator's cells.
    pub knights: Vec<u32>,
    /// For each state, its place on each side.
    pub places: Vec<[u32; 2]>,
}

impl States {
    /// For one of so many bands.
    pub fn of_band(bands: usize) -> Self {
        Self { links: band_list(bands), knights: band_list(bands), places: band_list(bands) }
    }
}

/// Scratch space for numbering. Its tables go by the knights on a separator, and hold one more than
/// a number. They are all zero between uses.
pub(super) struct Numbering {
    slots: Vec<u16>,
    states: Vec<u32>,
    keys: Vec<u32>,
    /// For each slot, its knights, and the lanes that its rows have.
    found: Vec<(u32, u16)>,
}

impl Numbering {
    pub fn new(separators: &[Separator]) -> Self {
        let widest = separators.iter().map(|separator| separator.cells.len()).max().unwrap_or(0);
        let (slots, states) = (vec![0; 1 << widest], vec![0; 1 << widest]);
        Self { slots, states, keys: Vec::new(), found: Vec::new() }
    }

    /// Appends the states that either side of `separator` has.
    #[inline(always)]
    pub fn add(
        &mut self,
        separator: &Separator,
        clusters: &[Cluster],
        all: &mut States,
        budget: &mut Budget<'_>,
    ) -> Result<[Side; 2], GaveUp> {
        let (first_link, first_state) = (all.links.len(), all.knights.len());
        let paid = self.add_side(separator, 0, clusters, all);
        let paying = self.add_side(separator, 1, clusters, all);
        let states = &all.knights[first_state..];
        states.iter().for_each(|&key| self.states[key as usize] = 0);
        let links = (all.links.len() - first_link) as u64;
        budget.charge(LINK_WORK * links + STATE_WORK * states.len() as u64 + 2 * SIDE_WORK)?;
        Ok([paid, paying])
    }

    #[inline(always)]
    fn add_side(
        &mut self,
        separator: &Separator,
        side: usize,
        clusters: &[Cluster],
        all: &mut States,
    ) -> Side {
        let cluster = separator.clusters[side];
        let Cluster { cells, rows, .. } = &clusters[cluster];
        let (mut lane_cells, mut lane_keys) = (LaneCells(0), [0; LANES]);
        self.keys.clear();
        self.keys.resize(rows.len(), 0);
        for (to, cell) in separator.cells.iter().enumerate() {
            let from = cells.iter().position(|own| own == cell).expect("a side has every cell");
            if from < LANE_CELLS {
                lane_cells.0 |= 1 << from;
                lane_keys
                    .iter_mut()
                    .zip(0..)
                    .for_each(|(key, lane)| *key |= (lane >> from & 1) << to);
            } else {
                let keys = self.keys.iter_mut().zip(rows);
                keys.for_each(|(key, row)| *key |= (row.knights >> from & 1) << to);
            }
        }

        let first_link = all.links.len();
        self.found.clear();
        self.found.push((0, 0));
        all.links.extend(self.keys.iter().zip(rows).map(|(&key, row)| {
            let slot = &mut self.slots[key as usize];
            if *slot == 0 {
                *slot = self.found.len() as u16;
                self.found.push((key, 0));
            }
            self.found[usize::from(*slot)].1 |= row.lanes;
            *slot
        }));

        for (slot, &(key, lanes)) in self.found.iter().enumerate() {
            self.slots[key as usize] = 0;
            for leader in ones(lane_cells.leaders(lanes)) {
                let key = key | lane_keys[leader];
                let state = &mut self.states[key as usize];
                if *state == 0 {
                    all.knights.push(key);
                    all.places.push([0; 2]);
                    *state = all.knights.len() as u32;
                }
                all.places[*state as usize - 1][side] = (slot * LANES + leader) as u32;
            }
        }
        Side { cluster, lane_cells, slots: self.found.len(), first_link }
    }
}
