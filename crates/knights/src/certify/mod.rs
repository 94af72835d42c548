//! A certificate in the making: the best claim on each component, from this solve or an earlier one.

mod evidence;
mod room;
mod verified;

use std::collections::BTreeMap;

use bivalent_rules::knights::Board;
use bivalent_rules::knights::certificate::{Certificate, Component as Claim};

pub(crate) use self::evidence::{Evidence, Listing};
pub(crate) use self::room::Room;
pub(crate) use self::verified::Verified;
use crate::components::Components;

/// One knight. An `i32` then holds 2048, and the last temperature is still some fifty units.
pub(crate) const UNIT: i64 = 1 << 20;

pub(crate) struct Claims<'c> {
    board: &'c Board,
    /// For each component. Without a claim it is its cells: a certificate knows no counting.
    bounds: Vec<usize>,
    /// By their components, each with the room that it takes.
    claims: BTreeMap<usize, (Claim, Room)>,
    /// The sum of `bounds`.
    pub bound: usize,
    spare: Room,
    /// Some evidence did not fit.
    pub is_full: bool,
}

impl<'c> Claims<'c> {
    pub fn new(
        board: &'c Board,
        components: &Components,
        room: Room,
        earlier: Option<&Verified>,
    ) -> Self {
        let bounds = Vec::from_iter(components.list.iter().map(|component| component.len()));
        let (claims, bound) = (BTreeMap::new(), bounds.iter().sum());
        let mut new = Self { board, bounds, claims, bound, spare: room, is_full: false };
        for (index, stored, steps) in earlier.into_iter().flat_map(|own| own.claims_on(components))
        {
            let claim = stored.unpack();
            new.insert(index, Room::of(&claim, steps), claim);
        }
        // Claims that are left behind may have paid for the steps of these.
        if new.spare.unpaid_steps < 0 { Self::new(board, components, room, None) } else { new }
    }

    pub fn claim(&self, index: usize) -> Option<&Claim> {
        self.claims.get(&index).map(|own| &own.0)
    }

    pub fn bound_of(&self, index: usize) -> usize {
        self.bounds[index]
    }

    /// For evidence that would take the place of this component's claim.
    pub fn room_for(&self, index: usize) -> Room {
        self.spare.plus(self.claims.get(&index).map_or(Room::NONE, |own| own.1))
    }

    /// Takes the evidence unless the claim is tighter. An equal one has the better clusters.
    pub fn offer(&mut self, index: usize, evidence: Evidence) {
        self.is_full |= evidence.is_full;
        let to_beat = self.bounds[index] + usize::from(self.claims.contains_key(&index));
        if let (Some(claim), used) = evidence.finish()
            && claim.bound < to_beat
        {
            self.insert(index, used, claim);
        }
    }

    fn insert(&mut self, index: usize, used: Room, claim: Claim) {
        self.spare = self.room_for(index).less(used);
        self.bound -= self.bounds[index] - claim.bound;
        self.bounds[index] = claim.bound;
        self.claims.insert(index, (claim, used));
    }

    /// The certificate, or the one that a tighter claim on one component would make.
    pub fn certificate(&self, new: Option<(usize, Claim)>) -> Certificate {
        let gain = new.as_ref().map_or(0, |(index, claim)| self.bounds[*index] - claim.bound);
        let mut claims = BTreeMap::from_iter(self.claims.iter().map(|(&at, own)| (at, &own.0)));
        claims.extend(new.as_ref().map(|(index, claim)| (*index, claim)));
        Certificate::new(self.board, UNIT as i32, claims.into_values(), self.bound - gain)
    }

    /// A note for people, if the certificate shows less than a solve knows.
    pub fn shortfall(&self, bound: usize) -> Option<String> {
        let why = match self.is_full {
            true => "more evidence would pass the limits on a certificate's size",
            false => "there was no time or memory for more evidence",
        };
        let shown = self.bound;
        (shown > bound).then(|| format!("The certificate shows {shown}, not {bound}: {why}."))
    }
}
