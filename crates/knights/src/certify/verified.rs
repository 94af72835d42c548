//! An earlier certificate, and what a solve can take over from it.

use std::collections::BTreeMap;

use bivalent_rules::Cell;
use bivalent_rules::knights::Board;
use bivalent_rules::knights::certificate::{Certificate, Refutation, Stored, steps_of_components};

use super::UNIT;
use crate::components::Components;

/// A certificate that holds for the board.
pub(crate) struct Verified {
    pub certificate: Certificate,
    /// The checker's, for each claim.
    steps: Vec<u64>,
    width: usize,
}

impl Verified {
    pub fn new(
        board: &Board,
        certificate: Certificate,
        is_stopped: &mut dyn FnMut() -> bool,
    ) -> Result<Self, Refutation> {
        let steps = steps_of_components(board, &certificate, is_stopped)?;
        Ok(Self { certificate, steps, width: board.width() })
    }

    /// The claims that say anything on exactly one component: its index, the claim and its steps.
    pub fn claims_on(&self, components: &Components) -> Vec<(usize, Stored<'_>, u64)> {
        let sorted = |mut cells: Vec<u32>| {
            cells.sort_unstable();
            cells.dedup();
            cells
        };
        let (unit, claims) = self.certificate.parts();
        let usable = claims.zip(&self.steps).filter(|_| i64::from(unit) == UNIT);
        let mut claims = BTreeMap::from_iter(usable.map(|(claim, &steps)| {
            (sorted(claim.clusters().flatten().map(|share| share.cell).collect()), (claim, steps))
        }));
        let name = |Cell { row, column }| (row * self.width + column) as u32;
        Vec::from_iter(components.list.iter().enumerate().filter_map(|(index, component)| {
            let cells = sorted(components.cells(component).map(name).collect());
            let (claim, steps) = claims.remove(&cells)?;
            (claim.bound < cells.len()).then_some((index, claim, steps))
        }))
    }
}
