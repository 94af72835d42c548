//! What one attempt at a proof may spend.

use crate::budget::Budget;

/// About 0.2 ms.
const WORK_BETWEEN_CHECKS: u64 = 1_000_000;

/// About 4 ms.
const WORK_TO_MEASURE: u64 = 20_000_000;

/// The attempt ran out of time, work or memory, or was told to stop. It has proved nothing new.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct GaveUp;

/// Charges the work of a proof to a budget, and ends the proof when the budget ends.
pub(crate) struct Meter<'m, 'b> {
    budget: &'m mut Budget<'b>,
    /// Called at every check, so that a listener can hear of the progress.
    pulse: &'m mut dyn FnMut(&Budget<'_>),
    next_check: u64,
    ceiling: u64,
}

impl<'m, 'b> Meter<'m, 'b> {
    pub fn new(budget: &'m mut Budget<'b>, pulse: &'m mut dyn FnMut(&Budget<'_>)) -> Self {
        Self { budget, pulse, next_check: 0, ceiling: u64::MAX }
    }

    #[inline]
    pub fn charge(&mut self, work: u64) -> Result<(), GaveUp> {
        self.budget.spend(work);
        if self.budget.spent() < self.next_check { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<(), GaveUp> {
        if self.budget.spent() > self.ceiling || self.budget.is_over() {
            return Err(GaveUp);
        }
        (self.pulse)(self.budget);
        self.next_check = self.budget.spent() + WORK_BETWEEN_CHECKS;
        Ok(())
    }

    /// Also ends the proof once [`Self::spent`] passes this.
    pub fn set_ceiling(&mut self, ceiling: u64) {
        self.ceiling = ceiling;
    }

    /// Under a time limit, this goes by the speed so far, once there is enough work to measure it.
    pub fn work_left(&self) -> u64 {
        if self.spent() < WORK_TO_MEASURE {
            return self.budget.work_left();
        }
        self.budget.work_left_at(self.spent() as f64 / self.budget.elapsed().as_nanos() as f64)
    }

    pub fn spent(&self) -> u64 {
        self.budget.spent()
    }
}
