//! A whole solve: a list of phases, each of which runs if it is due.

#[cfg(not(bivalent_contest))]
mod checkpoint;
mod options;
mod phases;
#[cfg(not(bivalent_contest))]
mod prover;
mod reporter;
mod solution;
mod state;
#[cfg(test)]
pub(crate) mod tests;

use bivalent_rules::knights::Board;

#[cfg(not(bivalent_contest))]
pub use self::checkpoint::reserve_checkpoint;
pub use self::options::{MAX_THREADS, Options, SolveError};
use self::phases::Solver;
#[cfg(not(bivalent_contest))]
use self::prover::Prover;
pub use self::solution::{Improvement, Phase, Progress, Solution};
#[cfg(bivalent_contest)]
pub use self::solve_without_clusters as solve;

/// Places as many knights as it can within the budget of `options`.
#[cfg(not(bivalent_contest))]
pub fn solve(board: &Board, mut options: Options<'_>) -> Result<Solution, SolveError> {
    options.prove |= options.certify;
    options.validate(board)?;
    match options.folder.take() {
        Some(folder) => checkpoint::solve_in(&folder, board, options),
        None => Ok(solve_with(board, options, Prover::default())),
    }
}

#[cfg(not(bivalent_contest))]
fn solve_with(board: &Board, options: Options<'_>, mut prover: Prover<'_>) -> Solution {
    let (mut solver, ref mut budget) = Solver::new(board, options);
    prover.adopt(&mut solver.state);
    solver.small_components(budget);
    solver.opening_search(budget);
    solver.large_components(budget);
    solver.main_search(budget);
    prover.bound(&mut solver, budget);
    solver.closing_search(budget);
    Solution { certificate: prover.certificate, notes: prover.notes, ..solver.finish(budget) }
}

/// For the contest's binary, which has no room for the bound by clusters. It heeds no option of a proof.
pub fn solve_without_clusters(board: &Board, options: Options<'_>) -> Result<Solution, SolveError> {
    options.validate(board)?;
    let (mut solver, ref mut budget) = Solver::new(board, options);
    solver.small_components(budget);
    solver.opening_search(budget);
    solver.large_components(budget);
    solver.closing_search(budget);
    Ok(solver.finish(budget))
}
