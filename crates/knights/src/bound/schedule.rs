//! How a relaxation spends its budget: each stage's temperatures and work, and the growth after it.
//!
//! Larger tables gain more than longer annealing does, so all stages but the last are short.

use crate::float::log2;
use crate::tuning::tuned;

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
            return Stage {
                number,
                hot: tuned!(split_hot),
                cold: tuned!(split_cold),
                link_work: tuned!(split_work),
                is_last: false,
                ends_evidence: false,
                is_root,
            };
        }
        let (patience, ends_evidence) = (self.patience.unwrap_or(1.0), self.ends_evidence);
        let warm = (tuned!(warmth) * (gap / cells as f32)).min(tuned!(warmest) / patience);
        // The last stage of a certificate takes no more room for being long.
        let thorough = (0.5 * affordable)
            .clamp(tuned!(last_work), tuned!(most_stage_sweeps) * tuned!(stage_sweep_work));
        let link_work = if ends_evidence { thorough } else { patience * tuned!(stage_work) };
        // A last stage is worth having only with tables that are larger than these.
        let (link_work, least_last) = match self.is_resumed && number == 0 {
            true => (tuned!(resuming_work), tuned!(last_work)),
            false => (link_work, tuned!(link_growth) * tuned!(last_work)),
        };
        let is_last = self.is_last || link_work + least_last > affordable;
        let reheated = tuned!(least_hot).max(tuned!(reheating) * warm);
        let cold = if is_last || ends_evidence { 0.0 } else { warm };
        Stage {
            number,
            hot: if self.is_resumed || number > 0 { reheated } else { tuned!(first_hot) },
            cold: cold.max(tuned!(last_cold)),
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
        wider - gap < tuned!(split_gain) * log2(more / fewer).max(1.0)
            && links < tuned!(most_branch_links)
            && affordable > tuned!(fewest_branches) * tuned!(split_work)
    }

    /// How many times more links the next stage should have. The evidence can grow `headroom` times.
    pub fn growth(&mut self, affordable: f32, headroom: f32) -> f32 {
        let (usual, margin) = (tuned!(link_growth), tuned!(growth_margin));
        // Where two more stages do not fit, the next one grows as far as the budget allows.
        self.is_last = affordable < usual * (tuned!(stage_work) + usual * tuned!(last_work));
        let growth = if self.is_last { affordable / tuned!(last_work) } else { usual };
        let fitting = headroom / margin;
        self.ends_evidence = fitting < if self.is_last { growth } else { usual * margin };
        self.is_last &= !self.ends_evidence;
        // The bytes grow more slowly than the links, so a large step needs no margin.
        if self.ends_evidence && headroom > usual {
            growth.max(usual * margin).min(headroom)
        } else {
            growth.min(fitting)
        }
    }

    /// Where the tables cannot grow, slower and colder annealing is what is left to gain by.
    pub fn slow_down(&mut self) {
        let patience = self.patience.unwrap_or(1.0) * tuned!(link_growth);
        self.patience = Some(patience.min(tuned!(most_patience)));
    }
}
