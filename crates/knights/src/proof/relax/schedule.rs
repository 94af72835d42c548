//! How a relaxation spends its budget: each stage's temperatures and work, and the growth after it.
//!
//! Larger tables gain more than longer annealing does, so all stages but the last are short.

use std::time::Duration;

use crate::budget::Budget;
use crate::proof::float::log2;
use crate::proof::tuning::{
    BRANCH_COLD, BRANCH_GAIN, BRANCH_HOT, BRANCH_WORK, FEWEST_BRANCHES, FIRST_HOT, GROWTH,
    GROWTH_MARGIN, LAST_COLD, LAST_WORK, LEAST_HOT, MOST_BRANCH_LINKS, MOST_PATIENCE, MOST_SWEEPS,
    REHEATING, RESUMING_COLD, RESUMING_WORK, SEAMED_WORK, STAGE_WORK, SWEEP_WORK, WARMEST, WARMTH,
};

pub(super) struct Stage {
    pub hot: f32,
    pub cold: f32,
    /// For each link. The last stage has none: it takes all that is left.
    pub link_work: Option<f32>,
    /// A certificate has room for no later stage, so this one ends as cold as the last.
    pub ends_evidence: bool,
}

impl Stage {
    /// The last before branching is annealed as each branch will be.
    pub const BRANCH: Self = Self {
        hot: BRANCH_HOT,
        cold: BRANCH_COLD,
        link_work: Some(BRANCH_WORK),
        ends_evidence: false,
    };
}

pub(super) struct Schedule {
    /// How many times longer than usual a stage is.
    patience: f32,
    /// The stage is the first on the clusters of a certificate, whose messages are good already.
    is_resuming: bool,
    is_last: bool,
    ends_evidence: bool,
    /// Before each stage so far, the gap in knights, and the links.
    history: Vec<(f32, f32)>,
}

impl Schedule {
    pub fn new(is_resuming: bool) -> Self {
        Self {
            patience: 1.0,
            is_resuming,
            is_last: false,
            ends_evidence: false,
            history: Vec::new(),
        }
    }

    /// Whether twice the branches would gain more than twice the links have lately. It is asked once
    /// before each stage. `gap` is in knights.
    pub fn should_branch(&mut self, gap: f32, links: f32, affordable: f32) -> bool {
        self.history.push((gap, links));
        // Over two stages, since one is noisy. A stage's gap is known only before the next.
        let [.., (_, fewer), (wider, _), (_, more), _] = self.history[..] else { return false };
        wider - gap < BRANCH_GAIN * log2(more / fewer).max(1.0)
            && links < MOST_BRANCH_LINKS
            && affordable > FEWEST_BRANCHES * BRANCH_WORK
    }

    /// `gap` is in knights for each cell, and `affordable` is the work left for each link.
    pub fn stage(&self, number: usize, gap: f32, affordable: f32) -> Stage {
        let Self { patience, ends_evidence, is_resuming, .. } = *self;
        let warm = (WARMTH * gap).min(WARMEST / patience);
        if is_resuming {
            let grows = affordable > RESUMING_WORK + LAST_WORK;
            let cold = if grows { LAST_COLD.max(RESUMING_COLD * warm) } else { LAST_COLD };
            let link_work = grows.then_some(RESUMING_WORK);
            return Stage { hot: LEAST_HOT.max(warm), cold, link_work, ends_evidence };
        }
        // The last stage of a certificate takes no more room for being long.
        let thorough = (0.5 * affordable).clamp(LAST_WORK, MOST_SWEEPS as f32 * SWEEP_WORK);
        let link_work = if ends_evidence { thorough } else { patience * STAGE_WORK };
        // A last stage is worth having only with tables that are larger than these.
        let is_last = self.is_last || link_work + GROWTH * LAST_WORK > affordable;
        Stage {
            hot: if number == 0 { FIRST_HOT } else { LEAST_HOT.max(REHEATING * warm) },
            cold: if is_last || ends_evidence { LAST_COLD } else { warm.max(LAST_COLD) },
            link_work: (!is_last).then_some(link_work),
            ends_evidence,
        }
    }

    /// How many times more links the next stage should have. The evidence can grow `headroom` times,
    /// and the links `window` times before they need a second window.
    pub fn growth(&mut self, affordable: f32, headroom: f32, window: f32) -> f32 {
        // Where two more stages do not fit, the next one grows as far as the budget allows.
        self.is_last = affordable < GROWTH * (STAGE_WORK + GROWTH * LAST_WORK);
        self.is_resuming = false;
        let seamless = (affordable / LAST_WORK).min(window / GROWTH_MARGIN);
        let growth = if self.is_last { seamless.max(affordable / SEAMED_WORK) } else { GROWTH };
        let fitting = headroom / GROWTH_MARGIN;
        self.ends_evidence = fitting < if self.is_last { growth } else { GROWTH * GROWTH_MARGIN };
        self.is_last &= !self.ends_evidence;
        // The bytes grow more slowly than the links, so a large step needs no margin.
        if self.ends_evidence && headroom > GROWTH {
            growth.max(GROWTH * GROWTH_MARGIN).min(headroom)
        } else {
            growth.min(fitting)
        }
    }

    /// Where the tables cannot grow, slower and colder annealing is what is left to gain by.
    pub fn slow_down(&mut self) {
        self.patience = (self.patience * GROWTH).min(MOST_PATIENCE);
    }
}

/// The speed of one thread. The bound gets more threads when a search beside it ends, so the speed
/// so far would promise too little.
pub(super) struct Pace {
    most_threads: usize,
    threads: usize,
    since: Duration,
    /// Of all threads together, until `since`.
    used: Duration,
}

impl Pace {
    pub fn new(most_threads: usize) -> Self {
        Self { most_threads, threads: 1, since: Duration::ZERO, used: Duration::ZERO }
    }

    pub fn go_on_with(&mut self, threads: usize, budget: &Budget<'_>) {
        (self.used, self.since, self.threads) = (self.used_by(budget), budget.elapsed(), threads);
    }

    /// The work that is left, on all threads.
    pub fn affordable(&self, budget: &Budget<'_>) -> f32 {
        let threads = self.used_by(budget).div_duration_f64(budget.elapsed()).max(1.0);
        budget.work_left_at(budget.speed() * self.most_threads as f64 / threads) as f32
    }

    fn used_by(&self, budget: &Budget<'_>) -> Duration {
        self.used + (budget.elapsed() - self.since) * self.threads as u32
    }
}
