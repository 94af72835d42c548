//! The schedule of a whole solve.

use std::time::Duration;

use bivalent_rules::Grid;
use bivalent_rules::knights::{Board, Placement, Rejection, check};

use crate::budget::{Budget, WORK_PER_EFFORT};
use crate::proof::{Findings, Limits, Proof};
use crate::reduce::reduce;
use crate::reporter::Reporter;
use crate::search::{self, Task};
use crate::{MAX_THREADS, Options, Solution, SolveError};

/// About 20 ms. A component that takes no more is solved before any search.
const QUICK_WORK: u64 = 100_000_000;
/// A search of this length, in the annealer's passes over the board, comes within a few percent.
const FIRST_SEARCH_SWEEPS: u64 = 2000;
/// The share of the budget that exact solving may take from the search.
const EXACT_SHARE: f64 = 0.6;
/// An exact solve that fails gives no bound, so it leaves the relaxation half of the proof's half.
const EXACT_SHARE_WHEN_PROVING: f64 = 0.25;
/// And it is tried only if it should end this many times sooner: else the relaxation is the better bet.
const EXACT_MARGIN_WHEN_PROVING: u64 = 5;
/// On so few cells a short search finds the optimum, and a relaxation mostly proves it in seconds.
const SMALL_CELLS: usize = 100;
const SMALL_SEARCH_WORK: u64 = 5 * QUICK_WORK;

/// Places as many knights as it can within the budget of `options`.
pub fn solve(board: &Board, mut options: Options<'_>) -> Result<Solution, SolveError> {
    options.prove |= options.certify;
    let limits = if options.prove { Limits::PROVE } else { Limits::DEFAULT };
    solve_within(board, options, limits)
}

pub(crate) fn solve_within(
    board: &Board,
    mut options: Options<'_>,
    limits: Limits,
) -> Result<Solution, SolveError> {
    let time = options.time_limit().map(|limit| working_time(limit, board));
    let mut budget = Budget::new(time, options.effort, options.stop.take());
    let is_start_valid = validate(board, &options)?;
    let mut solver = Solver {
        reporter: Reporter::new(options.listener.take()),
        proof: Proof::new(reduce(board), limits, &mut budget),
        best: options.start.take().map(|start| start.grid().clone()),
        is_valid: is_start_valid,
        options: &options,
    };

    budget.capped_share(EXACT_SHARE, 2 * QUICK_WORK, |budget| {
        solver.solve_components(QUICK_WORK, budget)
    });
    let is_small = solver.proof.unsolved_cells() <= SMALL_CELLS;
    let share = if options.prove { EXACT_SHARE_WHEN_PROVING } else { EXACT_SHARE };
    let exact_work = (budget.work_left() as f64 * share) as u64;
    if is_small {
        budget.capped_share(1.0, SMALL_SEARCH_WORK, |budget| solver.search(budget));
    }
    let margin = if options.prove && !is_small { EXACT_MARGIN_WHEN_PROVING } else { 1 };
    if solver.proof.has_component_within(exact_work / margin) {
        // An interrupted exact solve leaves no placement, so there must be a good one beforehand.
        let afforded = (budget.work_left() / 50).clamp(QUICK_WORK, 20 * QUICK_WORK);
        let work = afforded.max(FIRST_SEARCH_SWEEPS * (board.height() * board.width()) as u64);
        budget.capped_share(0.5, work, |budget| solver.search(budget));
        budget.share(share, |budget| solver.solve_components(exact_work, budget));
    }
    let mut findings = Findings::default();
    if options.prove {
        if !is_small {
            // Half of the whole budget, however much of the other half is gone.
            let share = (0.5 / (1.0 - budget.fraction())).min(1.0);
            budget.share(share, |budget| solver.search(budget));
        }
        findings = solver.tighten(board, &mut budget);
    } else if is_small {
        budget.share(EXACT_SHARE, |budget| solver.tighten(board, budget));
    }
    solver.search(&mut budget);

    let placement = Placement::from_grid(solver.proof.complete(solver.best.as_ref()));
    let knights = check(board, &placement).expect("the solvers keep only valid placements");
    let bound = solver.proof.bound();
    assert!(knights <= bound, "no valid placement exceeds the bound");
    solver.reporter.tell(&budget, knights, bound, &|| placement.grid().clone());
    Ok(Solution {
        placement,
        knights,
        bound,
        elapsed: budget.elapsed(),
        effort: budget.spent().div_ceil(WORK_PER_EFFORT),
        backend: options.backend,
        threads: options.threads,
        rng: options.rng,
        certificate: findings.certificate,
        notes: findings.notes,
        trace: solver.reporter.into_trace(),
    })
}

/// A solve under way.
struct Solver<'r, 'o> {
    options: &'r Options<'o>,
    proof: Proof,
    /// The best placement on the unsolved components, or the caller's start.
    best: Option<Grid<bool>>,
    is_valid: bool,
    reporter: Reporter<'o>,
}

impl Solver<'_, '_> {
    fn solve_components(&mut self, most_work: u64, budget: &mut Budget<'_>) {
        let best = self.best.as_ref().filter(|_| self.is_valid);
        self.proof.solve_components(most_work, budget, &mut pulse(&mut self.reporter, best));
        self.reporter.trace(self.proof.knights(best));
    }

    fn tighten(&mut self, board: &Board, budget: &mut Budget<'_>) -> Findings {
        let Some(tighten) = self.options.tighten else { return Findings::default() };
        let best = self.best.as_ref().filter(|_| self.is_valid);
        let mut pulse = pulse(&mut self.reporter, best);
        let mut findings = tighten(&mut self.proof, board, best, self.options, budget, &mut pulse);
        drop(pulse);
        if let Some(placement) = findings.placement.take() {
            self.reporter.trace(self.proof.knights(Some(&placement)));
            (self.best, self.is_valid) = (Some(placement), true);
        }
        findings
    }

    fn search(&mut self, budget: &mut Budget<'_>) {
        let proof = &self.proof;
        let valid = self.best.as_ref().filter(|_| self.is_valid);
        if proof.knights(valid) == proof.bound() {
            self.best.take_if(|_| !self.is_valid);
            return;
        }
        let task = Task {
            needs: proof.needs(),
            start: self.best.as_ref(),
            enough: proof.unsolved_bound(),
            threads: self.options.threads,
            rng: self.options.rng,
            backend: self.options.backend,
        };
        let best = search::improve(&task, budget, &mut |budget, knights, grid| {
            let knights = proof.solved_knights() + knights;
            if self.reporter.trace(knights) {
                let grid = || proof.complete(Some(&grid()));
                self.reporter.tell(budget, knights, proof.bound(), &grid);
            }
        });
        (self.best, self.is_valid) = (Some(best), true);
    }
}

/// Keeps the listener informed while a proof runs. `best` is valid on the unsolved components.
fn pulse(
    reporter: &mut Reporter<'_>,
    best: Option<&Grid<bool>>,
) -> impl FnMut(&Budget<'_>, &Proof, usize) {
    move |budget, proof, bound| {
        if reporter.is_due() {
            reporter.tell(budget, proof.knights(best), bound, &|| proof.complete(best));
        }
    }
}

/// Says whether there is a start and it is valid.
fn validate(board: &Board, options: &Options<'_>) -> Result<bool, SolveError> {
    if !options.backend.is_available() {
        return Err(SolveError::Backend(options.backend));
    }
    if !(1..=MAX_THREADS).contains(&options.threads) {
        return Err(SolveError::Threads);
    }
    match options.start.as_ref().map(|start| check(board, start)) {
        Some(Err(size @ Rejection::WrongSize { .. })) => Err(SolveError::Start(size)),
        verdict => Ok(matches!(verdict, Some(Ok(_)))),
    }
}

/// The limit, less a margin for a busy machine and for lifting broken chains, checking and printing.
fn working_time(limit: Duration, board: &Board) -> Duration {
    let cells = (board.height() * board.width()) as u64;
    let busy_machine =
        (limit / 50).min(Duration::from_millis(200)) + (limit / 2).min(Duration::from_millis(5));
    limit.saturating_sub(busy_machine + Duration::from_nanos(80 * cells))
}
