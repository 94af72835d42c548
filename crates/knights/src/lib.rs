//! The knights and pawns solver. `docs/architecture.md` has its map.
//!
//! This crate is internal and may change in any release. Depend on `bivalent`.
//!
//! `--cfg bivalent_contest` leaves out the bound by clusters, certificates and checkpoints, so that
//! the contest's binary builds in time. A feature could not: the library has them without any.
#![cfg_attr(bivalent_contest, allow(dead_code))]

mod backend;
mod bits;
#[cfg(not(bivalent_contest))]
mod bound;
mod budget;
#[cfg(not(bivalent_contest))]
mod certify;
mod components;
mod counting;
mod exact;
mod float;
mod graph;
mod limits;
mod reduce;
mod search;
mod solve;
mod tuning;

pub use backend::Backend;
#[cfg(feature = "tuning")]
pub use search::steps::steps;
#[cfg(not(bivalent_contest))]
pub use solve::reserve_checkpoint;
pub use solve::{
    Improvement, MAX_THREADS, Options, Phase, Progress, Solution, SolveError, solve,
    solve_without_clusters,
};
#[cfg(feature = "tuning")]
pub use tuning::{Row, retune, rows};
