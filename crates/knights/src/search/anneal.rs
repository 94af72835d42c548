//! A cooling schedule, and running it on a batch of windows.

use super::batch::Batch;
use super::kernel::Heat;
use super::random::Random;
use super::tuning::Tuning;

/// About a third of a millisecond: the longest that the annealer goes without asking whether to stop.
const STAGE_WORK: u64 = 2_000_000;
const LEAST_STAGES: usize = 16;
/// No coin comes up heads, so that every knight that fits is placed and every needless fault goes.
const FROZEN: Heat = Heat { knight: 20.0, fault: 40.0 };
const FROZEN_SWEEPS: usize = 4;
/// What copying a cell to the annealer and back costs.
const COPY_SWEEPS: usize = 100;

/// Cools evenly from `hot` to `cold`, and in a last part of the sweeps from there to `quenched`.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    pub hot: Heat,
    pub cold: Heat,
    pub quenched: Heat,
    pub quench_share: f64,
    pub sweeps: usize,
}

pub(super) fn blend(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

impl Heat {
    /// `ratio` is the price of a fault, in knights.
    pub fn new(knight: f64, ratio: f64) -> Self {
        Self { knight, fault: knight * ratio }
    }

    pub fn towards(self, other: Self, share: f64) -> Self {
        Self {
            knight: blend(self.knight, other.knight, share),
            fault: blend(self.fault, other.fault, share),
        }
    }
}

impl Schedule {
    pub fn new(hot: Heat, cold: Heat, sweeps: usize, tuning: &Tuning) -> Self {
        let quenched =
            Heat { knight: cold.knight + tuning.quench_cooling, fault: tuning.quench_fault };
        Self { hot, cold, quenched, quench_share: tuning.quench_share, sweeps }
    }

    fn heat(&self, done: f64) -> Heat {
        let cooling = 1.0 - self.quench_share;
        if done < cooling {
            self.hot.towards(self.cold, done / cooling)
        } else {
            self.cold.towards(self.quenched, (done - cooling) / self.quench_share)
        }
    }

    pub fn work(&self, batch: &Batch) -> u64 {
        batch.sweep_work() * (self.sweeps + COPY_SWEEPS) as u64
    }

    /// Anneals the windows that were put in `batch`. Told to stop, it freezes them as they are.
    pub fn run(&self, batch: &mut Batch, random: &mut Random, mut stop: impl FnMut() -> bool) {
        batch.load();
        let stages = LEAST_STAGES.max((self.work(batch) / STAGE_WORK) as usize);
        for stage in (0..stages).take_while(|_| !stop()) {
            let sweeps = self.sweeps * (stage + 1) / stages - self.sweeps * stage / stages;
            let heat = self.heat((stage as f64 + 0.5) / stages as f64);
            batch.kernel.sweep(heat, sweeps, random.next());
        }
        batch.kernel.sweep(FROZEN, FROZEN_SWEEPS, 0);
        batch.unload();
    }
}
