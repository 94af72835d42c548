//! The messages between some clusters, and the values that they give to the clusters' entries.
//!
//! Invariant: in each state of a separator, one side is paid exactly what the other pays. So the
//! values of the entries that a placement agrees with have the same sum, whatever the messages.
//! All of it is in whole numbers: with `cluster.rs`, `packing.rs` and `states.rs`, it is the trusted
//! part of `--prove`.

use std::ops::Range;

use bivalent_rules::knights::certificate::Message as Payment;

use super::bands::{Band, Turns};
use super::cluster::{Cluster, NO_ENTRY};
use super::lanes::{Simd, Vector, flat, flat_mut};
use super::separator::Separator;
use super::states::{Numbering, Side, States};
use crate::budget::{Budget, GaveUp};
use crate::graph::Graph;

/// No value that a cluster keeps, and no sum of payments, reaches this. So their sum fits an `i32`.
pub(super) const RANGE: u64 = 1 << 30;

const LINK_WORK: u64 = 6;
const STATE_WORK: u64 = 6;
/// For each state that a certificate is told of.
const LISTING_WORK: u64 = 200;
const SIDE_WORK: u64 = 200;

/// The message across one separator. The second side pays the first.
pub(super) struct Message {
    pub sides: [Side; 2],
    /// Its part of [`Dual::states`] and [`Dual::amounts`].
    pub states: Range<usize>,
}

/// A message as one cluster sees it.
struct End {
    side: Side,
    is_paying: bool,
    states: Range<usize>,
}

pub(super) struct Dual {
    pub simd: Simd,
    pub messages: Vec<Message>,
    pub states: States,
    /// What is paid in each state.
    pub amounts: Vec<i32>,
    /// For each cluster, its ends of messages.
    ends: Vec<Vec<End>>,
    pub turns: Turns,
    most_slots: usize,
}

/// Space for [`Dual::evaluate`].
#[derive(Default)]
pub(super) struct Scratch {
    values: Vec<Vector<i32>>,
    slots: Vec<Vector<i32>>,
}

impl Dual {
    /// For one thread.
    pub fn new(
        clusters: &[Cluster],
        separators: &[Separator],
        simd: Simd,
        budget: &mut Budget<'_>,
    ) -> Result<Self, GaveUp> {
        let whole = Band { clusters: 0..clusters.len(), messages: 0..separators.len() };
        Self::in_turns(clusters, separators, vec![vec![whole]], simd, budget)
    }

    pub fn in_turns(
        clusters: &[Cluster],
        separators: &[Separator],
        turns: Turns,
        simd: Simd,
        budget: &mut Budget<'_>,
    ) -> Result<Self, GaveUp> {
        let parts = budget.spread_over(separators.len(), turns[0].len(), |own, budget| {
            let (mut numbering, mut states) =
                (Numbering::new(separators), States::of_band(turns[0].len()));
            let mut messages = Vec::new();
            for separator in &separators[own] {
                let first = states.knights.len();
                let sides = simd.run(
                    #[inline(always)]
                    || numbering.add(separator, clusters, &mut states, budget),
                )?;
                messages.push(Message { sides, states: first..states.knights.len() });
            }
            Ok(vec![(messages, states)])
        })?;
        let mut parts = parts.into_iter();
        let (mut messages, mut states) = parts.next().unwrap_or_default();
        for (more, own) in parts {
            for mut message in more {
                let Range { start, end } = message.states;
                message.states = states.knights.len() + start..states.knights.len() + end;
                message.sides.iter_mut().for_each(|side| side.first_link += states.links.len());
                messages.push(message);
            }
            states.links.extend(own.links);
            states.knights.extend(own.knights);
            states.places.extend(own.places);
        }
        let mut ends = Vec::from_iter(clusters.iter().map(|_| Vec::new()));
        for Message { sides, states } in &messages {
            for (&side, is_paying) in sides.iter().zip([false, true]) {
                ends[side.cluster].push(End { side, is_paying, states: states.clone() });
            }
        }
        let most_slots = messages.iter().flat_map(|own| own.sides).map(|side| side.slots).max();
        let amounts = vec![0; states.knights.len()];
        Ok(Self {
            simd,
            messages,
            states,
            amounts,
            ends,
            turns,
            most_slots: most_slots.unwrap_or(0),
        })
    }

    /// The messages as a certificate has them, where the first cluster is numbered `first`.
    pub fn payments(
        &self,
        separators: &[Separator],
        graph: &Graph,
        first: usize,
        budget: &mut Budget<'_>,
    ) -> Vec<Payment> {
        budget.spend(LISTING_WORK * self.amounts.len() as u64);
        Vec::from_iter(self.messages.iter().zip(separators).map(|(message, separator)| {
            let cells = separator.cells.iter().map(|&cell| graph.index_on_board(cell)).collect();
            let [to, from] = separator.clusters.map(|cluster| (first + cluster) as u32);
            let paid = message.states.clone().filter(|&at| self.amounts[at] != 0);
            let mut amounts =
                Vec::from_iter(paid.map(|at| (self.states.knights[at].into(), self.amounts[at])));
            amounts.sort_unstable_by_key(|&(state, _)| state);
            Payment { from, to, cells, amounts }
        }))
    }

    /// Takes the amounts of one payment for each message.
    pub fn load(&mut self, payments: &[Payment]) {
        for (message, Payment { amounts, .. }) in self.messages.iter().zip(payments) {
            for state in message.states.clone() {
                let knights = u64::from(self.states.knights[state]);
                let found = amounts.binary_search_by_key(&knights, |own| own.0);
                self.amounts[state] = found.map_or(0, |at| amounts[at].1);
            }
        }
    }

    pub fn clusters(&self) -> usize {
        self.ends.len()
    }

    /// The values of the cluster numbered `index`, with the messages paid.
    #[inline(always)]
    pub fn evaluate<'s>(
        &self,
        index: usize,
        cluster: &Cluster,
        Scratch { values, slots }: &'s mut Scratch,
        budget: &mut Budget<'_>,
    ) -> Result<&'s [Vector<i32>], GaveUp> {
        slots.resize(self.most_slots, Vector::default());
        values.clear();
        values.resize(cluster.rows.len(), Vector::default());
        let (mut reach, mut work) = (0, 2 * LINK_WORK * values.len() as u64 + SIDE_WORK);
        for End { side, is_paying, states } in &self.ends[index] {
            let (end, sign) = (usize::from(*is_paying), if *is_paying { -1 } else { 1 });
            let slots = &mut slots[..side.slots];
            let (payments, mut sizes) = (flat_mut(slots), 0);
            let places = &self.states.places[states.clone()];
            for (places, amount) in places.iter().zip(&self.amounts[states.clone()]) {
                payments[places[end] as usize] = amount.wrapping_mul(sign);
                sizes |= amount.unsigned_abs();
            }
            slots[1..].iter_mut().for_each(|slot| self.simd.spread(slot, side.lane_cells));
            for (row, &slot) in values.iter_mut().zip(&self.states.links[side.first_link..]) {
                // A lane that is no entry gets whatever was left in the slot.
                row.combine(&slots[usize::from(slot)], i32::wrapping_add);
            }
            reach += u64::from(sizes);
            work += LINK_WORK * values.len() as u64 + STATE_WORK * places.len() as u64 + SIDE_WORK;
        }
        for (value, &own) in flat_mut(values).iter_mut().zip(flat(&cluster.values)) {
            *value = if own == NO_ENTRY { NO_ENTRY } else { own.wrapping_add(*value) };
        }
        budget.charge(work)?;
        if reach < RANGE { Ok(values) } else { Err(GaveUp) }
    }

    /// Adds the messages to the clusters' values.
    pub fn pay(&self, mut clusters: &mut [Cluster], budget: &mut Budget<'_>) -> Result<(), GaveUp> {
        let runs = self.turns[0].iter().map(|band| {
            let run = clusters.split_off_mut(..band.clusters.len());
            (band.clusters.start, run.expect("the bands have all clusters"))
        });
        let ends = budget.spread(runs.collect(), |(first, run), budget| {
            self.simd.run(
                #[inline(always)]
                || self.pay_run(first, run, budget),
            )
        });
        ends.into_iter().collect()
    }

    #[inline(always)]
    fn pay_run(
        &self,
        first: usize,
        run: &mut [Cluster],
        budget: &mut Budget<'_>,
    ) -> Result<(), GaveUp> {
        let mut scratch = Scratch::default();
        for (index, cluster) in (first..).zip(run) {
            let values = self.evaluate(index, cluster, &mut scratch, budget)?;
            let size = |value: i32| if value == NO_ENTRY { 0 } else { value.unsigned_abs() };
            let sizes = flat(values).iter().fold(0, |sizes, &value| sizes | size(value));
            if u64::from(sizes) >= RANGE {
                return Err(GaveUp);
            }
            cluster.values.copy_from_slice(values);
        }
        Ok(())
    }
}
