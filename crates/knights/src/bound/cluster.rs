//! Clusters: sets of cells, each with a table of all the ways to place knights on it.
//!
//! The entries that differ only on the first four cells are the [lanes](super::lanes) of one *row*.
//!
//! Invariant: every valid placement of the board agrees with one entry of every table.

use std::array::from_fn;

use bivalent_rules::knights::certificate::Share;

use super::lanes::{LANE_CELLS, LANES, Vector, WITH_KNIGHT, flat};
use crate::bits::ones;
use crate::certify::{Listing, UNIT};
use crate::graph::Graph;

/// An entry is a `u32`.
pub(super) const MOST_CELLS: usize = 32;
/// For each row of a table that takes another cell.
pub(super) const ROW_WORK: u64 = 150;
/// What a side of a separator costs beside its rows, in links.
const SIDE_LINKS: usize = 10;
/// The value in a lane that breaks a rule, and so is no entry.
pub(super) const NO_ENTRY: i32 = i32::MIN;

#[derive(Clone, Copy)]
pub(super) struct Row {
    /// A bit for each cell. An entry is this with its lane's number in the lowest four.
    pub knights: u32,
    /// The lanes that are entries.
    pub lanes: u16,
}

impl Row {
    /// The lanes with a knight on the cell of this bit. With no bit, all lanes.
    fn lanes_with(self, bit: u32) -> u16 {
        match WITH_KNIGHT.get(bit.trailing_zeros() as usize) {
            _ if self.knights & bit == bit => u16::MAX,
            lanes => lanes.copied().unwrap_or(0),
        }
    }
}

/// A cell, and whether a knight stands there.
pub(super) type Choice = (usize, bool);

#[derive(Clone)]
pub(super) struct Cluster {
    pub cells: Vec<usize>,
    /// Each cell, in the order of taking, and the cluster's part of the worth of a knight on it.
    pub shares: Vec<(usize, i32)>,
    /// In rising order of their knights.
    pub rows: Vec<Row>,
    /// For each entry, the shares of its knights, and all that messages have paid it.
    pub values: Vec<Vector<i32>>,
    pub entries: usize,
    /// The entries that were tried, cell by cell, to make the table.
    pub tried: usize,
}

impl Cluster {
    pub fn empty() -> Self {
        Self {
            cells: Vec::new(),
            shares: Vec::new(),
            rows: vec![Row { knights: 0, lanes: 1 }],
            values: vec![Vector(from_fn(|lane| if lane == 0 { 0 } else { NO_ENTRY }))],
            entries: 1,
            tried: 0,
        }
    }

    /// Adds a cell with no share, unless the table would then have more than `most_entries`.
    /// An entry keeps its value, with or without a knight on the new cell.
    pub fn try_add(&mut self, cell: usize, graph: &Graph, most_entries: usize) -> bool {
        let place = self.cells.len();
        if place == MOST_CELLS {
            return false;
        }
        self.cells.push(cell);
        let mut rows: Vec<Row> = match self.rows[0] {
            Row { knights, lanes } if place < LANE_CELLS => {
                vec![Row { knights, lanes: lanes | lanes << (1 << place) }]
            }
            _ => {
                let with_knight = |&row: &Row| Row { knights: row.knights | 1 << place, ..row };
                self.rows.iter().copied().chain(self.rows.iter().map(with_knight)).collect()
            }
        };
        for near in graph.neighbours(cell).chain([cell]).filter(|near| self.cells.contains(near)) {
            self.strike_out(near, graph, &[], &mut rows);
        }
        if entries(&rows) > most_entries {
            self.cells.pop();
            return false;
        }
        if place < LANE_CELLS {
            self.values[0].0 = from_fn(|lane| self.values[0].0[lane & !(1 << place)]);
        }
        self.tried += 2 * self.entries;
        self.keep(rows);
        self.shares.push((cell, 0));
        true
    }

    /// Gives each cell its `share(place, cell)`, and each entry the sum of its knights' shares. The
    /// cells must still be in the order of taking.
    pub fn set_shares(&mut self, share: impl Fn(usize, usize) -> i32) {
        self.shares.iter_mut().enumerate().for_each(|(at, own)| own.1 = share(at, own.0));
        let worth = |knights: u32| ones(knights).map(|bit| self.shares[bit].1).sum::<i32>();
        for (row, values) in self.rows.iter().zip(&mut self.values) {
            let own = worth(row.knights);
            ones(row.lanes).for_each(|lane| values.0[lane] = own + worth(lane as u32));
        }
    }

    /// Of its side of one separator.
    pub fn links(&self) -> usize {
        self.rows.len() + SIDE_LINKS
    }

    pub fn listing(&self, graph: &Graph) -> Listing {
        let share = |&(cell, worth)| Share { cell: graph.index_on_board(cell), worth };
        let shares = self.shares.iter().map(share).collect();
        Listing { shares, tried: self.tried as u64, entries: self.entries as u64 }
    }

    /// Keeps the entries that agree with the choices, and that the chosen knights leave possible.
    pub fn restrict(&mut self, choices: &[Choice], graph: &Graph) {
        let mut rows = self.rows.clone();
        for &(cell, is_on) in choices {
            if let Some(at) = self.cells.iter().position(|&own| own == cell) {
                for row in &mut rows {
                    row.lanes &= row.lanes_with(1 << at) ^ if is_on { 0 } else { u16::MAX };
                }
            }
            for near in graph.neighbours(cell).chain([cell]) {
                let is_held = |cell| self.cells.contains(&cell);
                let is_in_sight = || graph.neighbours(near).any(is_held);
                if is_held(near) || (choices.contains(&(near, true)) && is_in_sight()) {
                    self.strike_out(near, graph, choices, &mut rows);
                }
            }
        }
        self.keep(rows);
    }

    /// Takes the rows that have an entry. Each has the values of the old row in its place, where a
    /// second run of rows begins with the first again.
    fn keep(&mut self, mut rows: Vec<Row>) {
        let mut values = Vec::with_capacity(rows.iter().filter(|row| row.lanes != 0).count());
        let old = self.values.iter().cycle();
        for (row, Vector(old)) in rows.iter().zip(old).filter(|(row, _)| row.lanes != 0) {
            let value = |lane: usize| if row.lanes & 1 << lane != 0 { old[lane] } else { NO_ENTRY };
            values.push(Vector(from_fn(value)));
        }
        rows.retain(|row| row.lanes != 0);
        (self.entries, self.rows, self.values) = (entries(&rows), rows, values);
    }

    /// Drops the entries in which a knight on `cell` has too many partners, or too few for the cells
    /// outside to make up. If the cluster lacks `cell`, a knight is chosen there.
    fn strike_out(&self, cell: usize, graph: &Graph, choices: &[Choice], rows: &mut [Row]) {
        let bit = |cell| self.cells.iter().position(|&own| own == cell).map_or(0, |at| 1u32 << at);
        let (own, need) = (bit(cell), graph.need(cell));
        let inside: u32 = graph.neighbours(cell).map(bit).sum();
        let outside = graph.neighbours(cell).filter(|&far| bit(far) == 0);
        let sure = outside.clone().filter(|&far| choices.contains(&(far, true))).count();
        let is_free = |&far: &usize| graph.need(far) > 0 && choices.iter().all(|own| own.0 != far);
        let allowed = need.saturating_sub(outside.filter(is_free).count())..=need;
        // By the partners that a row has beside those in its lanes, the lanes that keep the rule.
        let mut kept = [0u16; 9];
        for lane in 0..LANES {
            let in_lane = sure + (lane as u32 & inside).count_ones() as usize;
            for partners in allowed.clone().filter_map(|all| all.checked_sub(in_lane)) {
                kept[partners] |= 1 << lane;
            }
        }
        for row in rows {
            row.lanes &= !row.lanes_with(own) | kept[(row.knights & inside).count_ones() as usize];
        }
    }
}

fn entries(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.lanes.count_ones() as usize).sum()
}

#[inline(always)]
pub(super) fn best(values: &[Vector<i32>]) -> i32 {
    flat(values).iter().fold(NO_ENTRY, |best, &value| best.max(value))
}

/// The sum of each cluster's best value.
pub(super) fn total(clusters: &[Cluster]) -> i64 {
    clusters.iter().map(|cluster| i64::from(best(&cluster.values))).sum()
}

pub(super) fn in_knights(total: i64) -> usize {
    usize::try_from(total / UNIT).expect("the empty placement is valid")
}

/// The highest total that shows no more than these knights.
pub(super) fn total_for(knights: usize) -> i64 {
    UNIT * (knights as i64 + 1) - 1
}

/// For each cell, the clusters that hold it.
pub(super) fn holders(clusters: &[Cluster], cells: usize) -> Vec<Vec<usize>> {
    let mut holders = vec![Vec::new(); cells];
    for (index, cluster) in clusters.iter().enumerate() {
        cluster.cells.iter().for_each(|&cell| holders[cell].push(index));
    }
    holders
}
