//! Tells the caller's listener how a solve stands, and not too often.

use std::time::{Duration, Instant};

use bivalent_rules::Grid;
use bivalent_rules::knights::Placement;

use crate::Progress;
use crate::budget::Budget;
use crate::options::Listener;

const PAUSE: Duration = Duration::from_millis(50);

pub(crate) struct Reporter<'a> {
    listener: Option<Listener<'a>>,
    began: Instant,
    due: Duration,
}

impl<'a> Reporter<'a> {
    pub fn new(listener: Option<Listener<'a>>) -> Self {
        Self { listener, began: Instant::now(), due: Duration::ZERO }
    }

    pub fn is_due(&self) -> bool {
        self.listener.is_some() && self.began.elapsed() >= self.due
    }

    /// `grid` gives a valid placement on the whole board, with this many knights.
    pub fn tell(
        &mut self,
        budget: &Budget<'_>,
        knights: usize,
        bound: usize,
        grid: &dyn Fn() -> Grid<bool>,
    ) {
        if let Some(listener) = &mut self.listener {
            let placement = &|| Placement::from_grid(grid());
            let (elapsed, fraction) = (self.began.elapsed(), budget.overall_fraction());
            self.due = elapsed + PAUSE;
            listener(&Progress { knights, bound, elapsed, fraction, placement });
        }
    }
}
