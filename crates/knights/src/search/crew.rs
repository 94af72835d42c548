//! Runs a round of annealing, a batch for each thread, and fuses what it finds into one draft.
//! Everything random is drawn before the threads part, so the result never depends on their pace.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::anneal::Schedule;
use super::batch::Batch;
use super::draft::Draft;
use super::field::{Field, Shape, Window};
use super::fuse::Fuser;
use super::price::Prices;
use super::random::Random;
use super::tuning::{Table, Tuning};
use super::worm::Worm;
use crate::Backend;
use crate::budget::{Budget, WORK_PER_NANOSECOND};

/// A shorter anneal of a window gains nothing.
const LEAST_SWEEPS: u64 = 200;

pub(super) struct Crew {
    table: Table,
    /// For the region in hand.
    pub tuning: Tuning,
    pub random: Random,
    pub fuser: Fuser,
    pub worm: Worm,
    backend: Backend,
    threads: usize,
    cores: usize,
    /// The rounds so far, to know this machine's speed.
    work: u64,
    busy: Duration,
}

/// Windows of one shape, on their way through the annealer.
pub(super) struct Round {
    batches: Vec<Batch>,
    pub windows: Vec<Window>,
}

impl Round {
    /// How many windows it holds.
    pub fn slots(&self) -> usize {
        self.batches.len() * self.batches[0].slots()
    }

    pub fn sweep_work(&self) -> u64 {
        self.batches.len() as u64 * self.batches[0].sweep_work()
    }

    /// The annealed windows and their rows of knights.
    pub fn samples(&self) -> impl Iterator<Item = (Window, impl Iterator<Item = &[u8]>)> {
        let rows =
            self.batches.iter().flat_map(|batch| (0..batch.slots()).map(|slot| batch.rows(slot)));
        self.windows.iter().copied().zip(rows)
    }
}

impl Crew {
    pub fn new(backend: Backend, threads: usize, rng: u64, table: Table) -> Self {
        let cores =
            if threads == 1 { 1 } else { thread::available_parallelism().map_or(1, usize::from) };
        let (random, fuser) = (Random::new(rng), Fuser::default());
        Self {
            table,
            tuning: table.open,
            random,
            fuser,
            worm: Worm::default(),
            backend,
            threads,
            cores,
            work: 0,
            busy: Duration::ZERO,
        }
    }

    pub fn tune_for(&mut self, field: &Field) {
        self.tuning = self.table.at(field.crowding());
    }

    pub fn work_left(&self, budget: &Budget<'_>) -> u64 {
        match self.busy.as_nanos() {
            // A guess that is low enough for every back end.
            0 => budget.work_left_at(WORK_PER_NANOSECOND / 16.0),
            nanoseconds => budget.work_left_at(self.work as f64 / nanoseconds as f64),
        }
    }

    /// `sweeps`, or fewer if the budget would otherwise not last for this many more `rounds`.
    pub fn affordable_sweeps(
        &self,
        round: &Round,
        sweeps: f64,
        rounds: u64,
        budget: &Budget<'_>,
    ) -> usize {
        (sweeps as u64).min(self.work_left(budget) / round.sweep_work() / rounds + LEAST_SWEEPS)
            as usize
    }

    pub fn round(&self, shape: Shape) -> Round {
        let batches = (0..self.threads).map(|_| Batch::new(self.backend, shape)).collect();
        Round { batches, windows: Vec::new() }
    }

    /// Anneals the round's windows of `draft`, each on its own.
    pub fn anneal(
        &mut self,
        round: &mut Round,
        field: &Field,
        draft: &Draft,
        schedule: Schedule,
        budget: &mut Budget<'_>,
    ) {
        let began = Instant::now();
        let slots = round.batches[0].slots();
        let work = schedule.work(&round.batches[0]) * self.threads as u64;
        let mut jobs: Vec<_> = (round.batches.iter_mut().zip(round.windows.chunks(slots)))
            .map(|(batch, windows)| (batch, windows, Random::new(self.random.next())))
            .collect();
        let run = |jobs: &mut [(&mut Batch, &[Window], Random)], stop: &mut dyn FnMut() -> bool| {
            for (batch, windows, random) in jobs {
                for (slot, &window) in windows.iter().enumerate() {
                    batch.put(slot, field, draft, window);
                }
                schedule.run(batch, random, &mut *stop);
            }
        };
        let halted = AtomicBool::new(false);
        let mut shares = jobs.chunks_mut(self.threads.div_ceil(self.cores));
        let own = shares.next().expect("a round has windows");
        thread::scope(|scope| {
            for share in shares {
                scope.spawn(|| run(share, &mut || halted.load(Ordering::Relaxed)));
            }
            run(own, &mut || {
                let is_over = budget.is_over();
                halted.store(is_over, Ordering::Relaxed);
                is_over
            });
        });
        budget.spend(work + std::mem::take(&mut self.fuser.work));
        if !halted.into_inner() {
            self.work += work;
            self.busy += began.elapsed();
        }
    }

    /// Fuses every sample into `draft`. A patch may lose about `slack` knights.
    pub fn fuse(
        &mut self,
        round: &Round,
        field: &Field,
        draft: &mut Draft,
        prices: &Prices,
        slack: f64,
    ) {
        for (window, rows) in round.samples() {
            self.fuser.fuse(field, draft, window, rows, prices, || slack * self.random.tail());
        }
    }
}
