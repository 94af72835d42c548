//! The knights and pawns solver.
//!
//! This crate is internal and may change in any release. Depend on `bivalent`.

mod backend;
mod bits;
mod budget;
mod options;
mod proof;
mod reduce;
mod reporter;
mod search;
mod solution;
mod solve;

pub use backend::Backend;
pub use options::{MAX_THREADS, Options};
#[cfg(feature = "tuning")]
pub use search::tuning::{retune, tuned};
pub use solution::{Improvement, Progress, Solution, SolveError};
pub use solve::solve;
