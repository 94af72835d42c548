//! The phases that look for a placement, each with its condition and its share of the budget.

use std::time::Duration;

use bivalent_rules::knights::{Board, Placement, check};

use super::reporter::Reporter;
use super::state::State;
use super::{Options, Phase, Solution};
use crate::budget::{Budget, WORK_PER_EFFORT};
use crate::exact;
use crate::reduce::reduce;
use crate::search::{self, Task};
use crate::tuning::Tuning;

/// A solve under way.
pub(super) struct Solver<'a> {
    pub board: &'a Board,
    /// It has the start only if that is broken, and until a search has mended it.
    pub options: Options<'a>,
    pub tuning: Tuning,
    pub state: State,
    pub reporter: Reporter<'a>,
    phases: Vec<Phase>,
    /// Those so far. Each gets random numbers of its own.
    searches: u64,
}

impl<'a> Solver<'a> {
    pub fn new(board: &'a Board, mut options: Options<'a>) -> (Self, Budget<'a>) {
        let time = options.time_limit().map(|limit| working_time(limit, board));
        let mut budget = Budget::new(time, options.effort, options.stop.take());
        let reporter = Reporter::new(options.listener.take());
        let mut state = State::new(reduce(board), &mut budget);
        if let Some(start) = options.start.take_if(|start| check(board, start).is_ok()) {
            state.place(start.grid());
        }
        let (tuning, phases) = (Tuning::open(), Vec::new());
        (Self { board, options, tuning, state, reporter, phases, searches: 0 }, budget)
    }

    pub fn small_components(&mut self, budget: &mut Budget<'_>) {
        let most_work = work(self.tuning.quick_effort);
        if self.state.has_gap() {
            let share = budget.worth(2.0 * most_work, self.tuning.exact_share);
            self.phase("small components", share, budget, |solver, budget| {
                solver.solve_exactly(most_work as u64, budget);
            });
        }
    }

    /// A bound needs a placement to aim at, and an interrupted exact solve leaves none.
    pub fn opening_search(&mut self, budget: &mut Budget<'_>) {
        let Tuning { small_effort, quick_effort, opening_share, opening_sweeps, .. } = self.tuning;
        let afforded = budget.work_left() as f64 * opening_share;
        let afforded = afforded.clamp(work(quick_effort), 20.0 * work(quick_effort));
        let least = opening_sweeps * self.state.open.values().len() as f64;
        let work = if self.is_small() { work(small_effort) } else { afforded.max(least) };
        if self.state.has_gap() && (self.is_small() || self.can_solve_large(budget)) {
            self.phase("opening search", budget.worth(work, 0.5), budget, Self::search);
        }
    }

    pub fn large_components(&mut self, budget: &mut Budget<'_>) {
        if self.state.has_gap() && !self.is_small() && self.can_solve_large(budget) {
            let share = self.exact_share();
            self.phase("large components", share, budget, |solver, budget| {
                solver.solve_exactly(u64::MAX, budget);
            });
        }
    }

    pub fn main_search(&mut self, budget: &mut Budget<'_>) {
        let most_work = self.tuning.search_cell_work * self.state.unsolved_cells() as f64;
        let share = match self.options.prove {
            true => budget.worth(most_work, self.tuning.search_share),
            false => 1.0,
        };
        if self.state.has_gap() && !self.is_small() {
            self.phase("search", share, budget, Self::search);
        }
    }

    pub fn closing_search(&mut self, budget: &mut Budget<'_>) {
        if self.state.has_gap() && !budget.is_over() {
            self.phase("closing search", 1.0, budget, Self::search);
        }
    }

    pub fn finish(mut self, budget: &Budget<'_>) -> Solution {
        self.reporter.tell(budget.overall_fraction(), &self.state);
        let State { best, bound, .. } = self.state;
        let placement = Placement::from_grid(best);
        let knights =
            check(self.board, &placement).expect("the solvers keep only valid placements");
        assert!(knights <= bound, "no valid placement exceeds the bound");
        Solution {
            placement,
            knights,
            bound,
            elapsed: budget.elapsed(),
            effort: effort(budget),
            backend: self.options.backend,
            threads: self.options.threads,
            rng: self.options.rng,
            certificate: None,
            notes: Vec::new(),
            trace: self.reporter.into_trace(),
            phases: self.phases,
        }
    }

    /// Runs a phase on its share of the budget, and notes what it cost and gained.
    pub fn phase(
        &mut self,
        name: &'static str,
        share: f64,
        budget: &mut Budget<'_>,
        run: impl FnOnce(&mut Self, &mut Budget<'_>),
    ) {
        let (began, spent) = (budget.elapsed(), effort(budget));
        let State { knights, bound, .. } = self.state;
        budget.share(share, |budget| run(self, budget));
        self.reporter.trace(self.state.knights);
        self.phases.push(Phase {
            name,
            elapsed: budget.elapsed() - began,
            effort: effort(budget) - spent,
            knights_gained: self.state.knights - knights,
            bound_lowered: bound - self.state.bound,
        });
    }

    /// On so few cells, the bound by clusters is the quickest proof.
    pub fn is_small(&self) -> bool {
        self.state.unsolved_cells() as f64 <= self.tuning.small_cells
    }

    fn exact_share(&self) -> f64 {
        if self.options.prove { self.tuning.proving_exact_share } else { self.tuning.exact_share }
    }

    /// When proving, clusters are the better bet unless the exact solve is sure to end.
    fn can_solve_large(&self, budget: &Budget<'_>) -> bool {
        let margin = if self.options.prove { self.tuning.proving_exact_margin } else { 1.0 };
        let work = budget.work_left_at(exact::SPEED) as f64 * self.exact_share() / margin;
        self.state.unsolved().any(|component| exact::expected_work(component) <= work as u64)
    }

    fn solve_exactly(&mut self, most_work: u64, budget: &mut Budget<'_>) {
        let Self { state, reporter, options, .. } = self;
        let pulse = |fraction| reporter.pulse(fraction, state);
        let optima = budget.watching(pulse, |budget| {
            exact::optima(&state.components, most_work, options.limits(), budget)
        });
        optima.iter().for_each(|(index, knights)| state.settle(*index, knights));
    }

    pub fn search(&mut self, budget: &mut Budget<'_>) {
        let Self { state, options, reporter, .. } = self;
        let broken = options.start.take();
        let placed = Some(&state.best).filter(|_| state.knights > state.solved_knights);
        let task = Task {
            needs: &state.open,
            start: broken.as_ref().map(Placement::grid).or(placed),
            enough: state.bound - state.solved_knights,
            threads: options.threads,
            rng: options.rng.wrapping_add(self.searches << 32),
            backend: options.backend,
        };
        let best = search::improve(&task, budget, &mut |fraction, knights, grid| {
            let (knights, grid) = (state.solved_knights + knights, || state.completed(&grid()));
            reporter.offer(fraction, knights, state.bound, &grid);
        });
        state.place(&best);
        self.searches += 1;
    }
}

pub(super) fn work(effort: f64) -> f64 {
    effort * WORK_PER_EFFORT as f64
}

fn effort(budget: &Budget<'_>) -> u64 {
    budget.spent().div_ceil(WORK_PER_EFFORT)
}

/// The limit, less a margin for a busy machine and for lifting broken chains, checking and printing.
fn working_time(limit: Duration, board: &Board) -> Duration {
    let cells = (board.height() * board.width()) as u64;
    let busy_machine =
        (limit / 50).min(Duration::from_millis(200)) + (limit / 2).min(Duration::from_millis(5));
    limit.saturating_sub(busy_machine + Duration::from_nanos(80 * cells))
}
