//! Keeps the trace of a solve, and tells the caller's listener how it stands, not too often.

use std::time::{Duration, Instant};

use bivalent_rules::Grid;
use bivalent_rules::knights::Placement;

use super::state::State;
use super::{Improvement, Progress};

pub(super) type Listener<'a> = Box<dyn FnMut(&Progress<'_>) + Send + 'a>;

const PAUSE: Duration = Duration::from_millis(50);
/// Every second point of the trace is at least this many times later, so that it stays short.
const TRACE_SPACING: f64 = 1.1;

pub(super) struct Reporter<'a> {
    listener: Option<Listener<'a>>,
    began: Instant,
    due: Duration,
    /// The knights that the listener last heard of.
    told: usize,
    trace: Vec<Improvement>,
}

impl<'a> Reporter<'a> {
    pub fn new(listener: Option<Listener<'a>>) -> Self {
        Self { listener, began: Instant::now(), due: Duration::ZERO, told: 0, trace: Vec::new() }
    }

    /// Traces a valid placement with this many knights.
    pub fn trace(&mut self, knights: usize) {
        if knights > self.trace.last().map_or(0, |last| last.knights) {
            let elapsed = self.began.elapsed();
            if let [.., before, _] = self.trace[..]
                && elapsed < before.elapsed.mul_f64(TRACE_SPACING)
            {
                self.trace.pop();
            }
            self.trace.push(Improvement { elapsed, knights });
        }
    }

    /// Tells how the solve stands, if that is due and it has a knight.
    pub fn pulse(&mut self, fraction: f64, state: &State) {
        if state.knights > 0 {
            self.offer(fraction, state.knights, state.bound, &|| state.best.clone());
        }
    }

    /// Tells how the solve has ended.
    pub fn tell(&mut self, fraction: f64, state: &State) {
        self.due = Duration::ZERO;
        self.offer(fraction, state.knights, state.bound, &|| state.best.clone());
    }

    /// As [`Self::pulse`]. `grid` gives a valid placement on the whole board, with this many knights.
    pub fn offer(
        &mut self,
        fraction: f64,
        knights: usize,
        bound: usize,
        grid: &dyn Fn() -> Grid<bool>,
    ) {
        self.trace(knights);
        let Some(listener) = &mut self.listener else { return };
        let elapsed = self.began.elapsed();
        // A listener should not be left with the empty start for a whole pause.
        if elapsed >= self.due || (self.told == 0 && knights > 0) {
            let placement = &|| Placement::from_grid(grid());
            (self.due, self.told) = (elapsed + PAUSE, knights);
            listener(&Progress { knights, bound, elapsed, fraction, placement });
        }
    }

    pub fn into_trace(self) -> Vec<Improvement> {
        self.trace
    }
}
