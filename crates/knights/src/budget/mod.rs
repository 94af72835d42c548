//! How much a solve may still do, by the clock or by the work done.

mod threads;

use std::ops::Range;
use std::time::{Duration, Instant};

pub(crate) type StopRule<'a> = Box<dyn FnMut() -> bool + Send + 'a>;

/// A unit of work is about a nanosecond of the annealer. Other steps are charged by what they cost
/// beside it.
pub(crate) const WORK_PER_EFFORT: u64 = 1_000_000;

/// Of the search, on an idle core with AVX2. A busy one does half of that.
const WORK_PER_NANOSECOND: f64 = 1.0;

/// At most a millisecond.
const WORK_BETWEEN_CHECKS: u64 = 1_000_000;

/// A job ran out of time, work or memory, or was told to stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct GaveUp;

/// Given an effort, a limit is work, and so nothing that a job decides depends on the clock.
#[derive(Clone, Copy)]
enum Limit {
    Work(u64),
    Time(Duration),
}

pub(crate) struct Budget<'a> {
    began: Instant,
    limit: Limit,
    spent: u64,
    /// What [`Self::charge`] may spend before it asks whether the budget is over.
    next_check: u64,
    /// The part of the whole solve's budget that this one is.
    part: Range<f64>,
    /// Hears the overall fraction, and says whether the whole solve must end.
    watcher: Box<dyn FnMut(f64) -> bool + 'a>,
}

impl<'a> Budget<'a> {
    pub fn new(
        time: Option<Duration>,
        effort: Option<u64>,
        mut stop: Option<StopRule<'a>>,
    ) -> Self {
        let limit = match (effort, time) {
            (None, Some(time)) => Limit::Time(time),
            _ => Limit::Work(effort.unwrap_or(u64::MAX).saturating_mul(WORK_PER_EFFORT)),
        };
        let (began, mut has_ended) = (Instant::now(), false);
        Self::within(limit, 0.0..1.0, move |_| {
            has_ended = has_ended || stop.as_mut().is_some_and(|stop| stop());
            has_ended || time.is_some_and(|time| began.elapsed() >= time)
        })
    }

    fn within(limit: Limit, part: Range<f64>, watcher: impl FnMut(f64) -> bool + 'a) -> Self {
        let (began, watcher) = (Instant::now(), Box::new(watcher));
        Self { began, limit, spent: 0, next_check: 0, part, watcher }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn spend(&mut self, work: u64) {
        self.spent = self.spent.saturating_add(work);
    }

    /// Spends the work, and fails once the budget is over. It is cheap enough for an inner loop.
    #[inline]
    pub fn charge(&mut self, work: u64) -> Result<(), GaveUp> {
        self.spend(work);
        if self.spent >= self.next_check && self.is_over() { Err(GaveUp) } else { Ok(()) }
    }

    /// Reads the clock and asks the caller's rule: call it about once a millisecond.
    #[cold]
    pub fn is_over(&mut self) -> bool {
        let is_over = self.is_cut_off() || self.fraction() >= 1.0;
        self.next_check = if is_over { 0 } else { self.spent.saturating_add(WORK_BETWEEN_CHECKS) };
        is_over
    }

    /// Whether the whole solve must end now.
    fn is_cut_off(&mut self) -> bool {
        let fraction = self.overall_fraction();
        (self.watcher)(fraction)
    }

    /// The share that is used, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        let share = match self.limit {
            Limit::Work(work) => self.spent as f64 / work as f64,
            Limit::Time(time) => self.elapsed().div_duration_f64(time),
        };
        // `min` also turns the 0 / 0 of an empty budget into 1.
        share.min(1.0)
    }

    /// The share of the whole solve's budget that is used, of which this may be a [`Self::share`].
    pub fn overall_fraction(&self) -> f64 {
        self.part.start + (self.part.end - self.part.start) * self.fraction()
    }

    /// The work that is left, or that the time left is worth on one thread.
    pub fn work_left(&self) -> u64 {
        self.work_left_at(WORK_PER_NANOSECOND)
    }

    /// As [`Self::work_left`], for a job of another speed.
    pub fn work_left_at(&self, work_per_nanosecond: f64) -> u64 {
        match self.rest(1.0) {
            Limit::Work(work) => work,
            Limit::Time(time) => (time.as_nanos() as f64 * work_per_nanosecond) as u64,
        }
    }

    /// As [`Self::work_left`], at the speed so far, once there is enough to tell.
    pub fn affordable(&self) -> u64 {
        self.work_left_at(match self.spent {
            ..WORK_PER_EFFORT => WORK_PER_NANOSECOND,
            spent => spent as f64 / self.elapsed().as_nanos().max(1) as f64,
        })
    }

    /// The share of what is left that this much work is worth, but at most `most`.
    pub fn worth(&self, work: f64, most: f64) -> f64 {
        most.min(work / self.work_left().max(1) as f64)
    }

    /// Runs `job` on a budget of its own, and charges this one with what it spent. `share` is of what
    /// is left, from 0 to 1.
    pub fn share<T>(&mut self, share: f64, job: impl FnOnce(&mut Budget<'_>) -> T) -> T {
        let from = self.overall_fraction();
        let part = from..from + (self.part.end - from) * share.min(1.0);
        let mut own = Budget::within(self.rest(share), part, &mut self.watcher);
        let (result, spent) = (job(&mut own), own.spent);
        drop(own);
        self.spend(spent);
        result
    }

    /// Runs the jobs one after another, with equal shares. When some run late the rest are shortened, and
    /// none is left out unless the whole solve ends.
    pub fn in_turn<Job>(&mut self, jobs: &[Job], mut run: impl FnMut(&Job, &mut Budget<'_>)) {
        for (done, job) in jobs.iter().enumerate() {
            self.share(1.0 / (jobs.len() - done) as f64, |budget| run(job, budget));
            if self.is_cut_off() {
                return;
            }
        }
    }

    /// Runs `job` on this budget. `pulse` hears the overall fraction whenever the job asks whether
    /// it is over, and while it waits for its threads.
    pub fn watching<T>(
        &mut self,
        mut pulse: impl FnMut(f64),
        job: impl FnOnce(&mut Budget<'_>) -> T,
    ) -> T {
        let watcher = Box::new(|overall| {
            pulse(overall);
            (self.watcher)(overall)
        });
        let mut watched = Budget { part: self.part.clone(), watcher, ..*self };
        let result = job(&mut watched);
        self.spent = watched.spent;
        result
    }

    /// This share of what is left.
    fn rest(&self, share: f64) -> Limit {
        match self.limit {
            Limit::Work(work) => {
                Limit::Work((work.saturating_sub(self.spent) as f64 * share) as u64)
            }
            Limit::Time(time) => {
                // The product can round to more than a `Duration` holds.
                let left = time.saturating_sub(self.elapsed());
                Limit::Time(Duration::try_from_secs_f64(left.as_secs_f64() * share).unwrap_or(left))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_effort(effort: u64) -> Budget<'static> {
        Budget::new(None, Some(effort), None)
    }

    #[test]
    fn an_effort_is_over_when_its_work_is_spent() {
        let mut budget = of_effort(4);
        budget.spend(3 * WORK_PER_EFFORT);
        assert_eq!((budget.fraction(), budget.work_left()), (0.75, WORK_PER_EFFORT));
        assert!(!budget.is_over());
        budget.spend(2 * WORK_PER_EFFORT);
        assert_eq!((budget.fraction(), budget.work_left()), (1.0, 0));
        assert!(budget.is_over() && !budget.is_cut_off());
    }

    #[test]
    fn a_share_is_of_what_is_left_and_is_charged_to_the_whole() {
        let mut budget = of_effort(8);
        budget.spend(4 * WORK_PER_EFFORT);
        budget.share(0.5, |share| {
            assert_eq!(share.work_left(), 2 * WORK_PER_EFFORT);
            share.spend(WORK_PER_EFFORT);
            assert_eq!((share.fraction(), share.overall_fraction()), (0.5, 0.625));
        });
        assert_eq!(budget.work_left(), 3 * WORK_PER_EFFORT);
    }

    #[test]
    fn a_late_job_shortens_the_rest_and_leaves_none_out() {
        let mut efforts = Vec::new();
        of_effort(16).in_turn(&[10, 2, 9, 0], |effort, budget| {
            efforts.push(budget.work_left() / WORK_PER_EFFORT);
            budget.spend(effort * WORK_PER_EFFORT);
        });
        assert_eq!(efforts, [4, 2, 2, 0]);
    }

    #[test]
    fn a_capped_share_is_the_smaller_of_the_two() {
        let left = |most, work: u64| {
            let mut budget = of_effort(8);
            budget.share(budget.worth(work as f64, most), |share| share.work_left())
        };
        assert_eq!(left(0.5, WORK_PER_EFFORT), WORK_PER_EFFORT);
        assert_eq!(left(0.5, u64::MAX), 4 * WORK_PER_EFFORT);
    }

    #[test]
    fn charges_within_a_share_are_heard_of_and_fail_past_its_end() {
        let (mut budget, mut heard) = (of_effort(8), Vec::new());
        budget.spend(4 * WORK_PER_EFFORT);
        let listen = |fraction| heard.push(fraction);
        let charges = budget.watching(listen, |watched| {
            assert_eq!(watched.fraction(), 0.5);
            watched.share(0.5, |share| [(); 2].map(|()| share.charge(WORK_PER_EFFORT)))
        });
        assert_eq!((charges, heard), ([Ok(()), Err(GaveUp)], vec![0.625, 0.75]));
        assert_eq!(budget.work_left(), 2 * WORK_PER_EFFORT);
    }

    #[test]
    fn an_empty_budget_is_over_at_once() {
        for mut budget in [of_effort(0), Budget::new(Some(Duration::ZERO), None, None)] {
            assert!(budget.is_over() && budget.share(0.5, |share| share.is_over()));
            assert_eq!(budget.fraction(), 1.0);
        }
    }

    #[test]
    fn the_largest_limits_can_be_shared() {
        for effort in [None, Some(u64::MAX)] {
            let mut budget = Budget::new(Some(Duration::MAX), effort, None);
            assert!(!budget.share(1.0, |share| { share.share(1.0, |share| share.is_over()) }));
        }
    }

    #[test]
    fn a_stop_reaches_every_share_and_lasts() {
        let mut answers = [false, true, false].into_iter();
        let mut budget = Budget::new(None, Some(1), Some(Box::new(|| answers.next().unwrap())));
        assert!(!budget.is_cut_off());
        assert!(budget.share(0.5, |share| { share.share(0.5, |share| share.is_cut_off()) }));
        assert!(budget.is_over());
    }

    #[test]
    fn a_time_limit_ends_a_share_of_an_effort() {
        let mut budget = Budget::new(Some(Duration::ZERO), Some(100), None);
        assert!(budget.share(0.5, |share| share.work_left() > 0 && share.is_cut_off()));
    }
}
