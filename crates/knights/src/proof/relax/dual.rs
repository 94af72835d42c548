//! Lagrange multipliers, and the bound that they give. This is the trusted part of `--prove`.
//!
//! Each knight's worth is split among the clusters that hold its cell. Then, for each state of each
//! overlap, the clusters pay each other *transfers* that add up to zero. Whatever the transfers,
//! the values of the entries that a placement agrees with add up to its knights or more, so the sum
//! of every cluster's best value is a bound. It is worked out in whole numbers.

use super::cluster::Cluster;
use super::overlap::{ByState, Numbering, Overlap, Side, by_state};
use crate::proof::meter::{GaveUp, Meter};

/// One knight.
pub(super) const WHOLE: i64 = 1 << 24;

const LINK_WORK: u64 = 4;
const ENTRY_WORK: u64 = 12;
const SIDE_WORK: u64 = 500;

struct Table {
    /// The cluster's part of the worth of each entry's knights, rounded up.
    worths: Vec<i32>,
    /// Its markets, and which side of each it is.
    sides: Vec<(usize, usize)>,
}

/// An overlap, where transfers are paid.
pub(super) struct Market {
    pub sides: Vec<Side>,
    pub states: usize,
    /// For each side but the last, what it gets in each state. The last side pays.
    pub transfers: Vec<i32>,
}

impl Market {
    /// What one side gets in each state. Over all sides these add up to exactly zero.
    fn gets(&self, side: usize, gets: &mut ByState<i64>) {
        let rows = self.transfers.chunks(self.states);
        if let Some(row) = rows.clone().nth(side) {
            gets.iter_mut().zip(row).for_each(|(get, &transfer)| *get = transfer.into());
        } else {
            gets[..self.states].fill(0);
            for row in rows {
                gets.iter_mut().zip(row).for_each(|(get, &transfer)| *get -= i64::from(transfer));
            }
        }
    }
}

pub(super) struct Dual {
    tables: Vec<Table>,
    pub markets: Vec<Market>,
}

impl Dual {
    pub fn new(
        clusters: &[Cluster],
        clusters_of: &[Vec<usize>],
        overlaps: &[Overlap],
        meter: &mut Meter<'_, '_>,
    ) -> Result<Self, GaveUp> {
        assert!(clusters_of.iter().all(|holders| !holders.is_empty()), "every knight is counted");
        let mut tables = Vec::new();
        for Cluster { cells, entries } in clusters {
            meter.charge((cells.len() * entries.len()) as u64)?;
            let mut worths = vec![0; entries.len()];
            for (bit, &cell) in cells.iter().enumerate() {
                let part = (WHOLE as usize).div_ceil(clusters_of[cell].len()) as i32;
                for (worth, entry) in worths.iter_mut().zip(entries) {
                    *worth += if entry >> bit & 1 != 0 { part } else { 0 };
                }
            }
            tables.push(Table { worths, sides: Vec::new() });
        }
        let (mut markets, mut numbering) = (Vec::new(), Numbering::new());
        for overlap in overlaps {
            let (sides, states) = numbering.sides(overlap, clusters, meter)?;
            for (index, side) in sides.iter().enumerate() {
                tables[side.cluster].sides.push((markets.len(), index));
            }
            markets.push(Market { transfers: vec![0; (sides.len() - 1) * states], sides, states });
        }
        Ok(Self { tables, markets })
    }

    pub fn clusters(&self) -> usize {
        self.tables.len()
    }

    /// The bound, in knights. `inspect` is shown each cluster's values, and the best of them.
    pub fn bound(
        &self,
        mut inspect: impl FnMut(&[i64], i64),
        meter: &mut Meter<'_, '_>,
    ) -> Result<usize, GaveUp> {
        let (mut total, mut values, mut gets) = (0, Vec::new(), by_state());
        for table in &self.tables {
            values.clear();
            values.extend(table.worths.iter().map(|&worth| i64::from(worth)));
            let mut work = ENTRY_WORK * values.len() as u64;
            for &(market, side) in &table.sides {
                let market = &self.markets[market];
                market.gets(side, &mut gets);
                for (value, &state) in values.iter_mut().zip(&market.sides[side].states) {
                    *value += gets[usize::from(state)];
                }
                work += LINK_WORK * (values.len() + market.states) as u64 + SIDE_WORK;
            }
            let best = *values.iter().max().expect("a cluster may be left empty");
            total += best;
            inspect(&values, best);
            meter.charge(work)?;
        }
        Ok(usize::try_from(total / WHOLE).expect("the empty placement is valid"))
    }
}
