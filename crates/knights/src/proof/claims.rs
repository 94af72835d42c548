//! The parts of a certificate: the best claim on each component, from this solve or an earlier one.

use std::collections::BTreeMap;

use bivalent_rules::knights::Board;
use bivalent_rules::knights::certificate::{
    Certificate, Component as Claim, Refutation, Stored, steps_of_components,
};

use super::Proof;
use super::components::Component;
use super::relax::{Evidence, Room, UNIT};

/// A certificate that holds for the board.
pub(crate) struct Verified {
    pub certificate: Certificate,
    /// The checker's, for each claim.
    steps: Vec<u64>,
}

impl Verified {
    pub fn new(
        board: &Board,
        certificate: Certificate,
        is_stopped: &mut dyn FnMut() -> bool,
    ) -> Result<Self, Refutation> {
        Ok(Self { steps: steps_of_components(board, &certificate, is_stopped)?, certificate })
    }

    /// The claims that say anything, each with its steps, by their cells in rising order.
    fn claims(&self) -> BTreeMap<Vec<u32>, (Stored<'_>, u64)> {
        let (unit, claims) = self.certificate.parts();
        let usable = claims.zip(&self.steps).filter(|_| i64::from(unit) == UNIT);
        BTreeMap::from_iter(usable.filter_map(|(claim, &steps)| {
            let mut cells = Vec::from_iter(claim.clusters().flatten().map(|share| share.cell));
            cells.sort_unstable();
            cells.dedup();
            (claim.bound < cells.len()).then_some((cells, (claim, steps)))
        }))
    }
}

impl Proof {
    /// Lowers the bounds of the unsolved components to those of an earlier certificate.
    pub fn adopt(&mut self, earlier: &Verified) {
        let claims = earlier.claims();
        for index in 0..self.unsolved.len() {
            if let Some((claim, _)) = claims.get(&self.claimed_cells(&self.unsolved[index])) {
                let gain = self.unsolved[index].bound.saturating_sub(claim.bound);
                self.unsolved[index].bound -= gain;
                self.unsolved_bound -= gain;
            }
        }
    }

    /// A component's cells as a certificate numbers them, in rising order.
    fn claimed_cells(&self, component: &Component) -> Vec<u32> {
        let cells = self.members.of(component);
        let mut cells =
            Vec::from_iter(cells.map(|at| (at.row * self.needs.width() + at.column) as u32));
        cells.sort_unstable();
        cells
    }
}

/// A certificate in the making.
pub(super) struct Claims<'c> {
    board: &'c Board,
    parts: Vec<Part>,
    /// The sum of the parts' bounds.
    pub bound: usize,
    spare: Room,
}

struct Part {
    claim: Option<Claim>,
    /// Without a claim, a knight on every cell: a certificate knows no counting.
    bound: usize,
    used: Room,
}

impl Part {
    fn unclaimed(component: &Component) -> Self {
        Self { claim: None, bound: component.len(), used: Room::NONE }
    }
}

impl<'c> Claims<'c> {
    /// One part for each of `components`, which are all of the board's.
    pub fn new<'o>(
        board: &'c Board,
        proof: &Proof,
        components: impl Iterator<Item = &'o Component> + Clone,
        earlier: Option<&Verified>,
    ) -> Self {
        let claims = earlier.map(Verified::claims).unwrap_or_default();
        let part = |component: &Component| match earlier
            .and_then(|_| claims.get(&proof.claimed_cells(component)))
        {
            Some((stored, steps)) => {
                let claim = stored.unpack();
                Part { bound: claim.bound, used: Room::of(&claim, *steps), claim: Some(claim) }
            }
            None => Part::unclaimed(component),
        };
        let mut parts = Vec::from_iter(components.clone().map(part));
        let mut spare =
            parts.iter().fold(proof.limits.certificate, |room, part| room.less(part.used));
        // Claims that are left behind may have paid for the steps of these.
        if spare.unpaid_steps < 0 {
            (parts, spare) = (components.map(Part::unclaimed).collect(), proof.limits.certificate);
        }
        Self { board, bound: parts.iter().map(|part| part.bound).sum(), parts, spare }
    }

    pub fn claim(&self, part: usize) -> Option<&Claim> {
        self.parts[part].claim.as_ref()
    }

    pub fn bound_of(&self, part: usize) -> usize {
        self.parts[part].bound
    }

    /// For evidence that would take the place of this part.
    pub fn room_for(&self, part: usize) -> Room {
        self.spare.plus(self.parts[part].used)
    }

    /// Takes the evidence unless the part is tighter. An equal claim has the better clusters.
    pub fn offer(&mut self, part: usize, evidence: Evidence) {
        let (room, old) = (self.room_for(part), &mut self.parts[part]);
        let (claim, used) = evidence.finish();
        let is_better = |new: &Claim| new.bound < old.bound + usize::from(old.claim.is_some());
        if let Some(claim) = claim.filter(is_better) {
            self.bound -= old.bound - claim.bound;
            self.spare = room.less(used);
            *old = Part { bound: claim.bound, claim: Some(claim), used };
        }
    }

    /// The certificate, or the one that a claim in the place of a part would make.
    pub fn certificate(&self, new: Option<(usize, Claim)>) -> Certificate {
        let new = new.as_ref().map(|(part, claim)| (*part, claim));
        let bound =
            new.map_or(self.bound, |(part, new)| self.bound - self.bound_of(part) + new.bound);
        let claim = |at| new.filter(|new| new.0 == at).map(|new| new.1).or(self.claim(at));
        Certificate::new(self.board, UNIT as i32, (0..self.parts.len()).filter_map(claim), bound)
    }
}
