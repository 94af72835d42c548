//! The evidence for one component's bound, in the terms of a certificate.
//!
//! Invariant: it holds the clusters as they were at some moment, and the sum of all messages until
//! then. So the checker finds the very values that the relaxation had.

use std::collections::BTreeMap;

use bivalent_rules::knights::certificate::{Branch, Component as Claim, Message, Share};

use super::Room;

/// A cluster, and what it costs the checker.
pub(crate) struct Listing {
    pub shares: Vec<Share>,
    /// The states that it tries, cell by cell.
    pub tried: u64,
    /// The states that are left, in each of which it looks up each message.
    pub entries: u64,
}

#[derive(Clone)]
pub(crate) struct Evidence {
    room: Room,
    used: Room,
    /// It lacks `messages`.
    claim: Claim,
    /// By the cluster that pays, the one that is paid, and the cells.
    messages: BTreeMap<(u32, u32, Vec<u32>), Message>,
    /// Some messages did not fit, or would not, so no later ones can be added.
    pub is_full: bool,
}

impl Evidence {
    pub fn new(room: Room) -> Self {
        let (claim, messages) = Default::default();
        Self { room, used: Room::NONE, claim, messages, is_full: false }
    }

    /// Adds messages that bring the bound to `bound`, unless it is full or they make it so.
    pub fn record(&mut self, clusters: Vec<Listing>, messages: Vec<Message>, bound: usize) {
        self.is_full = self.is_full || self.try_record(clusters, messages, bound).is_none();
    }

    /// Changes nothing unless all of it fits.
    fn try_record(
        &mut self,
        clusters: Vec<Listing>,
        new: Vec<Message>,
        bound: usize,
    ) -> Option<()> {
        let mut sums = BTreeMap::<_, Message>::new();
        for message in new {
            let route = (message.from, message.to, message.cells.clone());
            let earlier = sums.get(&route).or(self.messages.get(&route));
            let earlier = earlier.into_iter().flat_map(|own| &own.amounts);
            let amounts = added(earlier.chain(&message.amounts).copied().collect())?;
            sums.insert(route, Message { amounts, ..message });
        }
        let kept = self.messages.iter().filter(|(route, _)| !sums.contains_key(route));
        let message_room = kept.chain(&sums).fold(Room::NONE, |room, (_, message)| {
            let lookups = [message.from, message.to].map(|end| clusters[end as usize].entries);
            room.plus(Room::of_message(message)).plus(Room::of_steps(lookups.iter().sum()))
        });
        let tried = clusters.iter().map(|cluster| cluster.tried).sum();
        let clusters = Vec::from_iter(clusters.into_iter().map(|cluster| cluster.shares));
        let used = Room::of_clusters(&clusters, tried).plus(message_room);
        self.room.holds(used).then(|| {
            self.messages.append(&mut sums);
            (self.used, self.claim) = (used, Claim { bound, clusters, ..Claim::default() });
        })
    }

    pub fn room_left(&self) -> Room {
        self.room.less(self.used)
    }

    /// Adds branches that take this room, and bring the bound to `bound`. Nothing may follow them.
    pub fn split(&mut self, branches: Vec<Branch>, used: Room, bound: usize) {
        (self.claim.branches, self.claim.bound, self.used) =
            (branches, bound, self.used.plus(used));
    }

    /// What it shows, if anything was recorded.
    pub fn bound(&self) -> Option<usize> {
        (!self.claim.clusters.is_empty()).then_some(self.claim.bound)
    }

    /// How many times its present size would still fit.
    pub fn headroom(&self) -> f32 {
        let Self { room, used, .. } = self;
        (room.bytes as f32 / used.bytes as f32).min(room.steps as f32 / used.steps as f32)
    }

    /// The claim, if anything was recorded, and the room that it takes.
    pub fn finish(self) -> (Option<Claim>, Room) {
        let messages = self.messages.into_values().filter(|own| !own.amounts.is_empty()).collect();
        (Some(Claim { messages, ..self.claim }).filter(|own| !own.clusters.is_empty()), self.used)
    }
}

/// The amounts of equal states added up, in rising order, unless one overflows.
fn added(mut amounts: Vec<(u64, i32)>) -> Option<Vec<(u64, i32)>> {
    amounts.retain(|&(_, amount)| amount != 0);
    amounts.sort_by_key(|&(state, _)| state);
    let sum = |equal: &[(u64, i32)]| {
        let sum = equal.iter().try_fold(0i32, |sum, &(_, amount)| sum.checked_add(amount))?;
        Some((equal[0].0, sum))
    };
    amounts.chunk_by(|a, b| a.0 == b.0).map(sum).collect()
}
