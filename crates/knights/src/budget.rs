//! How much a solve may still do, by the clock or by the work done.

use std::ops::Range;
use std::time::{Duration, Instant};

use crate::options::StopRule;

/// A unit of work is the annealer's update of one cell on all eight of its sheets. Other steps are
/// charged by what they cost beside one.
pub(crate) const WORK_PER_EFFORT: u64 = 1_000_000;

/// On a processor of 2025 with AVX-512.
pub(crate) const WORK_PER_NANOSECOND: f64 = 5.0;

pub(crate) struct Budget<'a> {
    began: Instant,
    time: Option<Duration>,
    work: Option<u64>,
    spent: u64,
    stop: Option<StopRule<'a>>,
    stopped: bool,
    is_whole: bool,
    /// The part of the whole solve's budget that this one is.
    part: Range<f64>,
}

impl<'a> Budget<'a> {
    pub fn new(time: Option<Duration>, effort: Option<u64>, stop: Option<StopRule<'a>>) -> Self {
        let work = effort.map(|effort| effort.saturating_mul(WORK_PER_EFFORT));
        Self {
            began: Instant::now(),
            time,
            work,
            spent: 0,
            stop,
            stopped: false,
            is_whole: true,
            part: 0.0..1.0,
        }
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

    /// The share of the whole solve's budget that is used, of which this may be a [`Self::share`].
    pub fn overall_fraction(&self) -> f64 {
        self.part.start + (self.part.end - self.part.start) * self.fraction()
    }

    /// The work that is left, or that the time left is worth. Given an effort, it never depends on
    /// the clock.
    pub fn work_left(&self) -> u64 {
        self.work_left_at(WORK_PER_NANOSECOND)
    }

    /// As [`Self::work_left`], for a caller that has measured its own speed.
    pub fn work_left_at(&self, work_per_nanosecond: f64) -> u64 {
        match (self.work, self.time) {
            (Some(work), _) => work.saturating_sub(self.spent),
            (None, Some(time)) => {
                let nanoseconds = time.saturating_sub(self.elapsed()).as_nanos();
                (nanoseconds as f64 * work_per_nanosecond) as u64
            }
            (None, None) => u64::MAX,
        }
    }

    /// Runs `job` on a budget of its own: this share of what is left, from 0 to 1.
    pub fn share<T>(&mut self, share: f64, job: impl FnOnce(&mut Budget<'_>) -> T) -> T {
        let work = self.work.map(|_| (self.work_left() as f64 * share) as u64);
        // Given an effort, only the whole solve's time limit may end the job.
        let time = self.time.filter(|_| work.is_none());
        let time = time.map(|time| time.saturating_sub(self.elapsed()).mul_f64(share));
        let from = self.overall_fraction();
        let span = from..from + (self.part.end - from) * share;
        let mut part = Budget::new(time, None, Some(Box::new(|| self.is_cut_off())));
        (part.work, part.is_whole, part.part) = (work, false, span);
        let result = job(&mut part);
        let spent = part.spent;
        drop(part);
        self.spend(spent);
        result
    }

    /// Reads the clock and asks the caller's rule: call it about once a millisecond.
    pub fn is_over(&mut self) -> bool {
        self.is_cut_off() || self.work.is_some_and(|work| self.spent >= work) || self.is_late()
    }

    /// Whether the whole solve must end now. Until then, a job that is worthless unfinished may
    /// overrun its share.
    pub fn is_cut_off(&mut self) -> bool {
        self.stopped = self.stopped || self.stop.as_mut().is_some_and(|stop| stop());
        self.stopped || (self.is_whole && self.is_late())
    }

    fn is_late(&self) -> bool {
        self.time.is_some_and(|time| self.elapsed() >= time)
    }
}
