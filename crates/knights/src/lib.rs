//! The knights and pawns solver.
//!
//! This crate is internal and may change in any release. Depend on `bivalent`.

mod backend;
mod beside;
mod bits;
mod budget;
mod checkpoint;
mod options;
mod proof;
mod reduce;
mod reporter;
mod search;
mod solution;
mod solve;
mod tuning;

pub use backend::Backend;
pub use checkpoint::reserve_checkpoint;
pub use options::{MAX_THREADS, Options, SolveError};
#[cfg(feature = "tuning")]
pub use search::steps::steps;
pub use solution::{Improvement, Phase, Progress, Solution};
pub use solve::{solve, solve_without_relaxation};
#[cfg(feature = "tuning")]
pub use tuning::{Row, retune, rows};
