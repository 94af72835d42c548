//! The schedule of a whole solve.

use std::time::Duration;

use bivalent_rules::Grid;
use bivalent_rules::knights::{Board, Placement, Rejection, check};

use crate::budget::{Budget, WORK_PER_EFFORT};
use crate::reduce::{CLOSED, reduce};
use crate::search::{self, Task};
use crate::{MAX_THREADS, Options, Progress, Solution, SolveError};

/// Places as many knights as it can within the budget of `options`.
pub fn solve(board: &Board, mut options: Options<'_>) -> Result<Solution, SolveError> {
    let time = options.time_limit().map(|limit| working_time(limit, board));
    let mut budget = Budget::new(time, options.effort, options.stop.take());
    validate(board, &options)?;

    let needs = reduce(board);
    let bound = needs.values().iter().filter(|&&need| need != CLOSED).count();
    let mut report = |budget: &Budget<'_>, knights: usize, grid: &dyn Fn() -> Grid<bool>| {
        if let Some(listener) = &mut options.listener {
            let placement = &|| Placement::from_grid(grid());
            let (elapsed, fraction) = (budget.elapsed(), budget.fraction());
            listener(&Progress { knights, bound, elapsed, fraction, placement });
        }
    };
    let task = Task {
        needs: &needs,
        start: options.start.as_ref().map(Placement::grid),
        enough: bound,
        threads: options.threads,
        rng: options.rng,
        backend: options.backend,
    };
    let placement = Placement::from_grid(search::improve(&task, &mut budget, &mut report));

    let knights = check(board, &placement).expect("the search keeps only valid placements");
    report(&budget, knights, &|| placement.grid().clone());
    Ok(Solution {
        placement,
        knights,
        bound,
        elapsed: budget.elapsed(),
        effort: budget.spent().div_ceil(WORK_PER_EFFORT),
        backend: options.backend,
        threads: options.threads,
        rng: options.rng,
    })
}

fn validate(board: &Board, options: &Options<'_>) -> Result<(), SolveError> {
    if !options.backend.is_available() {
        return Err(SolveError::Backend(options.backend));
    }
    if !(1..=MAX_THREADS).contains(&options.threads) {
        return Err(SolveError::Threads);
    }
    match options.start.as_ref().map(|start| check(board, start)) {
        Some(Err(size @ Rejection::WrongSize { .. })) => Err(SolveError::Start(size)),
        _ => Ok(()),
    }
}

/// The limit, less a margin for a busy machine and for checking and printing the answer.
fn working_time(limit: Duration, board: &Board) -> Duration {
    let cells = (board.height() * board.width()) as u64;
    let busy_machine = (limit / 50).min(Duration::from_millis(200)) + Duration::from_millis(5);
    limit.saturating_sub(busy_machine + Duration::from_nanos(40 * cells))
}
