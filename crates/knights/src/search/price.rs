//! What a fault costs, in knights, when placements are fused.

use super::draft::Draft;
use super::field::{Field, Shape};

pub(super) struct Prices {
    /// The price of a fault anywhere.
    pub base: f64,
    /// What a fault costs more on each cell. Empty until one is raised.
    surcharges: Vec<f32>,
}

impl Prices {
    /// No gain in knights pays for a fault.
    pub const FORBIDDEN: Self = Self::flat(1e9);

    pub const fn flat(base: f64) -> Self {
        Self { base, surcharges: Vec::new() }
    }

    pub fn at(&self, index: usize) -> f64 {
        self.base + self.surcharges.get(index).map_or(0.0, |&surcharge| f64::from(surcharge))
    }

    /// A fault that will not go away costs far more to mend than most. So all surcharges lose the
    /// share `fading`, and then those on and beside each broken knight gain `step`.
    pub fn raise(&mut self, field: &Field, draft: &Draft, step: f64, fading: f64) {
        self.surcharges.resize(field.needs.len(), 0.0);
        self.surcharges.iter_mut().for_each(|surcharge| *surcharge *= (1.0 - fading) as f32);
        let shape = Shape { height: field.height.min(3), width: field.width.min(3) };
        for broken in draft.broken(field) {
            for index in field.rows(field.window_at(field.cell(broken), shape)).flatten() {
                self.surcharges[index] += step as f32;
            }
        }
    }
}
