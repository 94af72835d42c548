//! How a relaxation spends its budget: each stage's temperatures and work, and the growth after it.
//!
//! Larger tables gain more than longer annealing does, so all stages but the last are short.

use super::tuning::{
    BRANCH_COLD, BRANCH_GAIN, BRANCH_HOT, BRANCH_WORK, FEWEST_BRANCHES, FIRST_HOT, GROWTH,
    GROWTH_MARGIN, LAST_COLD, LAST_WORK, LEAST_HOT, MOST_BRANCH_LINKS, MOST_PATIENCE, MOST_SWEEPS,
    REHEATING, RESUMING_WORK, STAGE_WORK, SWEEP_WORK, WARMEST, WARMTH,
};
use crate::float::log2;

#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub number: usize,
    pub hot: f32,
    pub cold: f32,
    /// For each link.
    pub link_work: f32,
    /// It takes all that is left, even if that is more than its work.
    pub is_last: bool,
    /// A certificate has room for no later stage, so this one ends as cold as the last.
    pub ends_evidence: bool,
    /// Branches follow, and it is annealed as each of them will be.
    pub is_root: bool,
}

#[derive(Default)]
pub(super) struct Schedule {
    /// The first stage is on a certificate's clusters, which have good messages and lack only beliefs.
    pub is_resumed: bool,
    /// How many times longer than usual a stage is, once the tables have stopped growing.
    patience: Option<f32>,
    is_last: bool,
    ends_evidence: bool,
    /// Before each stage so far, the gap in knights, and the links.
    history: Vec<(f32, f32)>,
}

impl Schedule {
    /// The next one. `gap` is in knights, and `affordable` is the work left for each link.
    pub fn stage(&mut self, gap: f32, cells: usize, links: f32, affordable: f32) -> Stage {
        let (number, is_root) = (self.history.len(), self.should_branch(gap, links, affordable));
        self.history.push((gap, links));
        if is_root {
            let (hot, cold, link_work) = (BRANCH_HOT, BRANCH_COLD, BRANCH_WORK);
            return Stage {
                number,
                hot,
                cold,
                link_work,
                is_last: false,
                ends_evidence: false,
                is_root,
            };
        }
        let (patience, ends_evidence) = (self.patience.unwrap_or(1.0), self.ends_evidence);
        let warm = (WARMTH * (gap / cells as f32)).min(WARMEST / patience);
        // The last stage of a certificate takes no more room for being long.
        let thorough = (0.5 * affordable).clamp(LAST_WORK, MOST_SWEEPS as f32 * SWEEP_WORK);
        let link_work = if ends_evidence { thorough } else { patience * STAGE_WORK };
        // A last stage is worth having only with tables that are larger than these.
        let (link_work, least_last) = match self.is_resumed && number == 0 {
            true => (RESUMING_WORK, LAST_WORK),
            false => (link_work, GROWTH * LAST_WORK),
        };
        let is_last = self.is_last || link_work + least_last > affordable;
        let is_warm = self.is_resumed || number > 0;
        Stage {
            number,
            hot: if is_warm { LEAST_HOT.max(REHEATING * warm) } else { FIRST_HOT },
            cold: if is_last || ends_evidence { LAST_COLD } else { warm.max(LAST_COLD) },
            link_work: if is_last { affordable } else { link_work },
            is_last,
            ends_evidence,
            is_root,
        }
    }

    /// Whether twice the branches would gain more than twice the links have lately.
    fn should_branch(&self, gap: f32, links: f32, affordable: f32) -> bool {
        // Over two stages, since one is noisy. A stage's gap is known only before the next.
        let [.., (_, fewer), (wider, _), (_, more)] = self.history[..] else { return false };
        wider - gap < BRANCH_GAIN * log2(more / fewer).max(1.0)
            && links < MOST_BRANCH_LINKS
            && affordable > FEWEST_BRANCHES * BRANCH_WORK
    }

    /// How many times more links the next stage should have. The evidence can grow `headroom` times.
    pub fn growth(&mut self, affordable: f32, headroom: f32) -> f32 {
        // Where two more stages do not fit, the next one grows as far as the budget allows.
        self.is_last = affordable < GROWTH * (STAGE_WORK + GROWTH * LAST_WORK);
        let growth = if self.is_last { affordable / LAST_WORK } else { GROWTH };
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
        self.patience = Some((self.patience.unwrap_or(1.0) * GROWTH).min(MOST_PATIENCE));
    }
}
