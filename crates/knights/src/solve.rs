//! The schedule of a whole solve.

use std::time::Duration;

use bivalent_rules::Grid;
use bivalent_rules::knights::{Board, Placement, Rejection, check};

use crate::budget::{Budget, WORK_PER_EFFORT};
use crate::proof::{Limits, Proof};
use crate::reduce::reduce;
use crate::reporter::Reporter;
use crate::search::{self, Task};
use crate::{MAX_THREADS, Options, Solution, SolveError};

/// About 20 ms. A piece that takes no more is solved before any search.
const QUICK_WORK: u64 = 100_000_000;
/// A search of this length, in the annealer's passes over the board, comes within a few percent.
const FIRST_SEARCH_SWEEPS: u64 = 2000;
/// The share of the budget that exact solving may take from the search.
const EXACT_SHARE: f64 = 0.6;
/// The share of the budget that the search gets when the bound matters most.
const SEARCH_SHARE_WHEN_PROVING: f64 = 0.1;

/// Places as many knights as it can within the budget of `options`.
pub fn solve(board: &Board, options: Options<'_>) -> Result<Solution, SolveError> {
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
    let mut run = Run {
        reporter: Reporter::new(options.listener.take()),
        proof: Proof::new(reduce(board), limits, &mut budget),
        best: options.start.take().map(|start| start.grid().clone()),
        is_valid: is_start_valid,
        options: &options,
    };

    budget.capped_share(EXACT_SHARE, 2 * QUICK_WORK, |budget| run.solve_pieces(QUICK_WORK, budget));
    let exact_work = (budget.work_left() as f64 * EXACT_SHARE) as u64;
    if options.prove {
        budget.share(SEARCH_SHARE_WHEN_PROVING, |budget| run.search(budget));
        // A sweep that fails gives no bound, so it is tried only where it should end with ease.
        budget.share(EXACT_SHARE / 2.0, |budget| run.solve_pieces(exact_work / 2, budget));
        run.tighten(&mut budget);
    } else if run.proof.has_piece_within(exact_work) {
        // An interrupted sweep leaves no placement, so there must be a good one beforehand.
        let work = QUICK_WORK.max(FIRST_SEARCH_SWEEPS * (board.height() * board.width()) as u64);
        budget.capped_share(0.5, work, |budget| run.search(budget));
        budget.share(EXACT_SHARE, |budget| run.solve_pieces(exact_work, budget));
    }
    run.search(&mut budget);

    let placement = Placement::from_grid(run.proof.complete(run.best.as_ref()));
    let knights = check(board, &placement).expect("the solvers keep only valid placements");
    let bound = run.proof.bound();
    assert!(knights <= bound, "no valid placement exceeds the bound");
    run.reporter.tell(&budget, knights, bound, &|| placement.grid().clone());
    Ok(Solution {
        placement,
        knights,
        bound,
        elapsed: budget.elapsed(),
        effort: budget.spent().div_ceil(WORK_PER_EFFORT),
        backend: options.backend,
        threads: options.threads,
        rng: options.rng,
        trace: run.reporter.into_trace(),
    })
}

/// A solve under way.
struct Run<'r, 'o> {
    options: &'r Options<'o>,
    proof: Proof,
    /// The best placement on the unsolved pieces, or the caller's start.
    best: Option<Grid<bool>>,
    is_valid: bool,
    reporter: Reporter<'o>,
}

impl Run<'_, '_> {
    fn solve_pieces(&mut self, most_work: u64, budget: &mut Budget<'_>) {
        let best = self.best.as_ref().filter(|_| self.is_valid);
        self.proof.solve_pieces(most_work, budget, &mut pulse(&mut self.reporter, best));
    }

    fn tighten(&mut self, budget: &mut Budget<'_>) {
        if let Some(best) = self.best.as_ref().filter(|_| self.is_valid) {
            self.proof.tighten(best, budget, &mut pulse(&mut self.reporter, Some(best)));
        }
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

/// Keeps the listener informed while a proof runs. `best` is valid on the unsolved pieces.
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

/// The limit, less a margin for a busy machine and for checking and printing the answer.
fn working_time(limit: Duration, board: &Board) -> Duration {
    let cells = (board.height() * board.width()) as u64;
    let busy_machine = (limit / 50).min(Duration::from_millis(200)) + Duration::from_millis(5);
    limit.saturating_sub(busy_machine + Duration::from_nanos(40 * cells))
}
