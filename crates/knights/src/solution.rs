//! What a solve tells its caller, while it runs and when it ends.

use std::time::Duration;

use bivalent_rules::knights::certificate::Certificate;
use bivalent_rules::knights::{Placement, Rejection};

use crate::{Backend, MAX_THREADS};

/// A valid placement, and how it was found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solution {
    /// The placement. The checker has accepted it.
    pub placement: Placement,
    /// Its number of knights.
    pub knights: usize,
    /// No valid placement has more knights than this.
    pub bound: usize,
    /// The wall-clock time taken.
    pub elapsed: Duration,
    /// The work done, in the units of [`Options::effort`](crate::Options::effort).
    pub effort: u64,
    /// The vector units used.
    pub backend: Backend,
    /// The number of threads asked for.
    pub threads: usize,
    /// The seed of the search's random numbers.
    pub rng: u64,
    /// How the best valid score rose. Improvements that follow each other closely are left out.
    pub trace: Vec<Improvement>,
    /// Evidence for the bound, if [`Options::certify`](crate::Options::certify) asked for it. Where
    /// the full evidence did not fit, it shows a looser bound, and a note says so.
    pub certificate: Option<Certificate>,
    /// What [`Options::prove`](crate::Options::prove) could not do and why, as sentences for people.
    pub notes: Vec<String>,
}

/// A moment at which a solve had a better valid placement than before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Improvement {
    /// The wall-clock time since the solve began.
    pub elapsed: Duration,
    /// The knights of that placement.
    pub knights: usize,
}

impl Solution {
    /// Whether the placement is proved to be the best: it reaches the bound.
    pub fn is_optimal(&self) -> bool {
        self.knights == self.bound
    }
}

/// How a running solve stands.
#[non_exhaustive]
pub struct Progress<'a> {
    /// The knights of the best valid placement so far.
    pub knights: usize,
    /// The lowest bound so far.
    pub bound: usize,
    /// The wall-clock time since the solve began.
    pub elapsed: Duration,
    /// The share of the budget that is spent, from 0 to 1.
    pub fraction: f64,
    pub(crate) placement: &'a dyn Fn() -> Placement,
}

impl Progress<'_> {
    /// A copy of the best valid placement so far.
    pub fn placement(&self) -> Placement {
        (self.placement)()
    }
}

/// Options that cannot be obeyed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// This processor lacks the forced back end.
    #[error("this processor has no {0} back end")]
    Backend(Backend),
    /// The number of threads is 0 or over [`MAX_THREADS`].
    #[error("the number of threads must be from 1 to {MAX_THREADS}")]
    Threads,
    /// The start is not of the board's size.
    #[error("the start does not fit: {0}")]
    Start(Rejection),
}
