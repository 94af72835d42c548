//! How much a solve may still do, by the clock or by the work done.

use std::time::{Duration, Instant};

use crate::options::StopRule;

/// Work is counted in cell updates of the annealer. Other steps are charged by what they cost beside one.
pub(crate) const WORK_PER_EFFORT: u64 = 1_000_000;

pub(crate) struct Budget<'a> {
    began: Instant,
    time: Option<Duration>,
    work: Option<u64>,
    spent: u64,
    stop: Option<StopRule<'a>>,
    stopped: bool,
}

impl<'a> Budget<'a> {
    pub fn new(time: Option<Duration>, effort: Option<u64>, stop: Option<StopRule<'a>>) -> Self {
        let work = effort.map(|effort| effort.saturating_mul(WORK_PER_EFFORT));
        Self { began: Instant::now(), time, work, spent: 0, stop, stopped: false }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn spend(&mut self, work: u64) {
        self.spent += work;
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// The share that is used, from 0 to 1. Given an effort, it never depends on the clock.
    pub fn fraction(&self) -> f64 {
        let share = match (self.work, self.time) {
            (Some(work), _) => self.spent as f64 / work as f64,
            (None, Some(time)) => self.elapsed().div_duration_f64(time),
            (None, None) => 0.0,
        };
        // `min` also turns the 0 / 0 of an empty budget into 1.
        share.min(1.0)
    }

    /// Reads the clock and asks the caller's rule: call it about once a millisecond.
    pub fn is_over(&mut self) -> bool {
        self.stopped = self.stopped || self.stop.as_mut().is_some_and(|stop| stop());
        self.stopped
            || self.work.is_some_and(|work| self.spent >= work)
            || self.time.is_some_and(|time| self.elapsed() >= time)
    }
}
