//! Fork and join. A budget stays on its thread, which alone asks the caller's rule.
//!
//! Invariant: given an effort, no thread's share depends on the speed of another.

use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError::Timeout};
use std::thread;
use std::time::Duration;

use super::{Budget, GaveUp, Limit};

/// Between two looks of a waiting thread at the caller's rule.
const NAP: Duration = Duration::from_millis(2);

type Task<'t> = Box<dyn FnOnce(&mut Budget<'_>) + Send + 't>;

impl Budget<'_> {
    /// Against the clock, threads past the machine's cores only slow each other. An effort must give
    /// the same result on every machine.
    pub fn useful_threads(&self, threads: usize) -> usize {
        if threads == 1 || matches!(self.limit, Limit::Work(_)) {
            return threads;
        }
        thread::available_parallelism().map_or(threads, |cores| threads.min(cores.get()))
    }

    /// Runs the jobs at once, each with an equal share of the work or all of the time, and charges
    /// what they spent.
    pub fn spread<Job: Send, T: Send>(
        &mut self,
        jobs: Vec<Job>,
        run: impl Fn(Job, &mut Budget<'_>) -> T + Sync,
    ) -> Vec<T> {
        let (mut results, run) = (Vec::from_iter(jobs.iter().map(|_| None)), &run);
        let tasks = jobs.into_iter().zip(&mut results).map(|(job, result)| -> Task<'_> {
            Box::new(move |budget| *result = Some(run(job, budget)))
        });
        self.fork_and_join(tasks.collect());
        results.into_iter().flatten().collect()
    }

    /// It is not generic, so that the code for threads is compiled once.
    fn fork_and_join(&mut self, tasks: Vec<Task<'_>>) {
        if tasks.len() <= 1 {
            return tasks.into_iter().for_each(|task| task(self));
        }
        let sharers = if matches!(self.limit, Limit::Work(_)) { tasks.len() } else { 1 };
        let (limit, stop) = (self.rest(1.0 / sharers as f64), &AtomicBool::new(false));
        thread::scope(|scope| {
            // Nothing is sent: the channel closes when the last thread ends, even by a panic.
            let (running, all_ended) = mpsc::channel::<()>();
            let senders = std::iter::repeat_n(running, tasks.len());
            let threads = Vec::from_iter(tasks.into_iter().zip(senders).map(|(task, running)| {
                scope.spawn(move || {
                    let _running = running;
                    let mut budget = Budget::within(limit, 0.0..1.0, |_| stop.load(Relaxed));
                    task(&mut budget);
                    budget.spent
                })
            }));
            while !self.is_cut_off() && all_ended.recv_timeout(NAP) == Err(Timeout) {}
            stop.store(true, Relaxed);
            for thread in threads {
                self.spend(thread.join().unwrap_or_else(|cause| resume_unwind(cause)));
            }
        })
    }

    /// What `run` makes of all of `0..items`, with a run of them on each thread.
    pub fn spread_over<T: Send>(
        &mut self,
        items: usize,
        threads: usize,
        run: impl Fn(Range<usize>, &mut Budget<'_>) -> Result<Vec<T>, GaveUp> + Sync,
    ) -> Result<Vec<T>, GaveUp> {
        let runs = (0..threads).map(|at| items * at / threads..items * (at + 1) / threads);
        let parts: Result<Vec<_>, _> = self.spread(runs.collect(), run).into_iter().collect();
        Ok(parts?.into_iter().flatten().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::WORK_PER_EFFORT;

    fn use_up(_: (), budget: &mut Budget<'_>) -> u64 {
        while budget.charge(WORK_PER_EFFORT).is_ok() {}
        budget.spent()
    }

    #[test]
    fn threads_share_an_effort_equally() {
        let mut budget = Budget::new(None, Some(9), None);
        assert_eq!(budget.spread(vec![(); 3], use_up), [3 * WORK_PER_EFFORT; 3]);
        assert_eq!(budget.work_left(), 0);
    }

    #[test]
    fn a_stop_reaches_every_thread() {
        let mut budget = Budget::new(None, None, Some(Box::new(|| true)));
        assert!(budget.spread(vec![(); 2], use_up).iter().all(|&spent| spent < u64::MAX / 4));
    }
}
