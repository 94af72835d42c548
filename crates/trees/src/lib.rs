//! The tree friends solver.
//!
//! This crate is internal and may change in any release. Depend on `bivalent`.

mod backend;
mod bitboards;
mod peel;
mod solve;
mod stream;
mod walk;

pub use solve::{Impossible, solve};
pub use stream::{SolveFileError, solve_file};
