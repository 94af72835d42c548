//! The evidence for one component's bound, in the terms of a certificate.
//!
//! Invariant: it holds the clusters as they were at some moment, and the sum of all messages until
//! then. So the checker finds the very values that the relaxation had.

use std::collections::BTreeMap;

use bivalent_rules::knights::certificate::{Branch, Component, Message, Share};

use super::cluster::Cluster;
use super::dual::Dual;
use super::room::Room;
use crate::proof::graph::Graph;

/// For each state of each message.
pub(super) const STATE_WORK: u64 = 200;

/// The cluster that pays, the one that is paid, and the separator's cells.
pub(super) type Route = (u32, u32, Vec<u32>);

/// The amounts of one message that are not zero, by rising state.
pub(super) type Payment = (Route, Vec<(u64, i32)>);

/// The messages of a dual on the clusters from `first` on.
pub(super) fn payments(graph: &Graph, first: usize, dual: &Dual) -> Vec<Payment> {
    Vec::from_iter(dual.messages.iter().map(|message| {
        let cells = message.cells.iter().map(|&cell| graph.index_on_board(cell)).collect();
        let [to, from] = message.sides.map(|side| (first + side.cluster) as u32);
        let amounts =
            message.states.clone().map(|at| (dual.states.knights[at].into(), dual.amounts[at]));
        let mut amounts = Vec::from_iter(amounts.filter(|&(_, amount)| amount != 0));
        amounts.sort_unstable_by_key(|&(state, _)| state);
        ((from, to, cells), amounts)
    }))
}

#[derive(Clone)]
pub(in crate::proof) struct Evidence {
    room: Room,
    used: Room,
    bound: usize,
    clusters: Vec<Vec<Share>>,
    messages: BTreeMap<Route, Vec<(u64, i32)>>,
    message_room: Room,
    branches: Vec<Branch>,
    /// For each cluster, the messages that it pays or is paid.
    degrees: Vec<u64>,
    /// Some messages did not fit, or would not, so no later ones can be added.
    pub is_full: bool,
}

impl Evidence {
    pub fn new(room: Room) -> Self {
        Self {
            room,
            used: Room::NONE,
            bound: 0,
            clusters: Vec::new(),
            messages: BTreeMap::new(),
            message_room: Room::NONE,
            branches: Vec::new(),
            degrees: Vec::new(),
            is_full: false,
        }
    }

    /// Adds the payments, which bring the bound to `bound`.
    pub(super) fn record(
        &mut self,
        graph: &Graph,
        clusters: &[Cluster],
        payments: Vec<Payment>,
        bound: usize,
    ) {
        self.is_full = self.is_full || self.try_record(graph, clusters, payments).is_none();
        if !self.is_full {
            self.bound = bound;
        }
    }

    /// Changes nothing unless all of it fits.
    fn try_record(
        &mut self,
        graph: &Graph,
        clusters: &[Cluster],
        payments: Vec<Payment>,
    ) -> Option<()> {
        let (mut sums, mut message_room) = (BTreeMap::new(), self.message_room);
        let mut degrees = self.degrees.clone();
        degrees.resize(clusters.len(), 0);
        for (route, new) in payments {
            let earlier = sums.get(&route).or(self.messages.get(&route));
            match earlier {
                Some(earlier) => {
                    message_room = message_room.less(Room::of_payment(&route, earlier))
                }
                None => [route.0, route.1].into_iter().for_each(|end| degrees[end as usize] += 1),
            }
            let sum = added(earlier.into_iter().flatten().copied().chain(new))?;
            message_room = message_room.plus(Room::of_payment(&route, &sum));
            sums.insert(route, sum);
        }
        let shares = |cluster: &Cluster| -> Vec<Share> {
            let shares = cluster.shares.iter();
            shares.map(|&(cell, worth)| Share { cell: graph.index_on_board(cell), worth }).collect()
        };
        let listed: Vec<Vec<Share>> = clusters.iter().map(shares).collect();
        let steps = clusters
            .iter()
            .zip(&degrees)
            .map(|(cluster, degree)| cluster.tried as u64 + cluster.entries as u64 * degree);
        let used = Room::of_clusters(&listed, steps.sum()).plus(message_room);
        self.room.holds(used).then(|| {
            self.messages.append(&mut sums);
            (self.used, self.clusters) = (used, listed);
            (self.message_room, self.degrees) = (message_room, degrees);
        })
    }

    pub(super) fn room_left(&self) -> Room {
        self.room.less(self.used)
    }

    /// Adds branches that take this room, and bring the bound to `bound`. Nothing may follow them.
    pub(super) fn split(&mut self, branches: Vec<Branch>, used: Room, bound: usize) {
        (self.branches, self.used, self.bound) = (branches, self.used.plus(used), bound);
    }

    /// What it shows, if anything was recorded.
    pub fn bound(&self) -> Option<usize> {
        (!self.clusters.is_empty()).then_some(self.bound)
    }

    /// How many times its present size would still fit.
    pub(super) fn headroom(&self) -> f32 {
        let Self { room, used, .. } = self;
        (room.bytes as f32 / used.bytes as f32).min(room.steps as f32 / used.steps as f32)
    }

    /// The certificate's component, if anything was recorded, and the room that it takes.
    pub fn finish(self) -> (Option<Component>, Room) {
        let Self { used, bound, clusters, messages, branches, .. } = self;
        let messages = messages.into_iter().filter(|(_, amounts)| !amounts.is_empty());
        let messages =
            messages.map(|((from, to, cells), amounts)| Message { from, to, cells, amounts });
        let component = Component { bound, clusters, messages: messages.collect(), branches };
        (Some(component).filter(|component| !component.clusters.is_empty()), used)
    }
}

/// The amounts of equal states added up, in rising order and without zeros, unless one overflows.
fn added(amounts: impl Iterator<Item = (u64, i32)>) -> Option<Vec<(u64, i32)>> {
    let mut amounts: Vec<_> = amounts.filter(|&(_, amount)| amount != 0).collect();
    amounts.sort_by_key(|&(state, _)| state);
    let sum = |equal: &[(u64, i32)]| {
        let sum = equal.iter().try_fold(0i32, |sum, &(_, amount)| sum.checked_add(amount))?;
        Some((equal[0].0, sum))
    };
    amounts.chunk_by(|a, b| a.0 == b.0).map(sum).collect()
}
