//! The messages between some clusters, and the values that they give to the clusters' entries.
//!
//! Invariant: in each state of a separator, what its sides are paid adds up to exactly zero. So the
//! values of the entries that a placement agrees with have the same sum, whatever the messages.
//! All of it is in whole numbers: this and `cluster.rs` are the trusted part of `--prove`.

use super::cluster::Cluster;
use super::separator::{ByState, Numbering, Separator, Side};
use crate::proof::meter::{GaveUp, Meter};

const LINK_WORK: u64 = 3;
const ENTRY_WORK: u64 = 12;
const SIDE_WORK: u64 = 300;

/// The messages across one separator. The last side pays each of the others.
pub(super) struct Messages {
    pub cells: Vec<usize>,
    /// For each state, a bit for each of `cells`.
    pub states: Vec<u32>,
    pub sides: Vec<Side>,
    /// For each side but the last, what it is paid in each state.
    pub amounts: Vec<i32>,
    /// The amounts that [`Dual::extrapolate`] last found.
    earlier: Vec<i32>,
}

impl Messages {
    /// What one side is paid in each state.
    fn payments(&self, side: usize, payments: &mut ByState<i64>) {
        let rows = self.amounts.chunks(self.states.len());
        if let Some(row) = rows.clone().nth(side) {
            payments.iter_mut().zip(row).for_each(|(paid, &amount)| *paid = amount.into());
        } else {
            payments[..self.states.len()].fill(0);
            for row in rows {
                payments.iter_mut().zip(row).for_each(|(paid, &amount)| *paid -= i64::from(amount));
            }
        }
    }
}

pub(super) struct Dual {
    /// For each cluster, its separators, and which side of each it is.
    sides: Vec<Vec<(usize, usize)>>,
    pub messages: Vec<Messages>,
}

impl Dual {
    pub fn new(
        clusters: &[Cluster],
        separators: Vec<Separator>,
        meter: &mut Meter<'_, '_>,
    ) -> Result<Self, GaveUp> {
        let mut dual = Self { sides: vec![Vec::new(); clusters.len()], messages: Vec::new() };
        let mut numbering = Numbering::new(&separators);
        for separator in separators {
            let (sides, states) = numbering.sides(&separator, clusters, meter)?;
            for (index, side) in sides.iter().enumerate() {
                dual.sides[side.cluster].push((dual.messages.len(), index));
            }
            let amounts = vec![0; (sides.len() - 1) * states.len()];
            let (cells, earlier) = (separator.cells, amounts.clone());
            dual.messages.push(Messages { cells, states, sides, amounts, earlier });
        }
        Ok(dual)
    }

    /// Moves each amount on by `momentum` times its change since the last call (Nesterov, 1983).
    pub fn extrapolate(&mut self, momentum: f32) {
        for Messages { amounts, earlier, .. } in &mut self.messages {
            for (amount, earlier) in amounts.iter_mut().zip(earlier) {
                let change = amount.saturating_sub(std::mem::replace(earlier, *amount));
                *amount = amount.saturating_add((momentum * change as f32) as i32);
            }
        }
    }

    /// Each cluster's values, with the messages paid.
    pub fn values(
        &self,
        clusters: &[Cluster],
        payments: &mut ByState<i64>,
        meter: &mut Meter<'_, '_>,
    ) -> Result<Vec<Vec<i32>>, GaveUp> {
        let (mut all, mut values) = (Vec::new(), Vec::new());
        for (cluster, sides) in clusters.iter().zip(&self.sides) {
            values.clear();
            values.extend(cluster.values.iter().map(|&value| i64::from(value)));
            let mut work = ENTRY_WORK * values.len() as u64;
            for &(separator, side) in sides {
                let messages = &self.messages[separator];
                messages.payments(side, payments);
                for (value, &state) in values.iter_mut().zip(&messages.sides[side].states) {
                    *value += payments[usize::from(state)];
                }
                work += LINK_WORK * (values.len() + messages.states.len()) as u64 + SIDE_WORK;
            }
            meter.charge(work)?;
            if values.iter().fold(0, |bits, value| bits | value.unsigned_abs()) >> 31 != 0 {
                return Err(GaveUp);
            }
            all.push(values.iter().map(|&value| value as i32).collect());
        }
        Ok(all)
    }
}
