//! What a solve tells its caller, while it runs and when it ends.

use std::time::Duration;

use bivalent_rules::knights::Placement;
use bivalent_rules::knights::certificate::Certificate;

use crate::Backend;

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
    /// The phases that ran, in order.
    pub phases: Vec<Phase>,
    /// Evidence for the bound, if [`Options::certify`](crate::Options::certify) asked for it. Where
    /// the full evidence did not fit, it shows a looser bound, and a note says so.
    pub certificate: Option<Certificate>,
    /// What a proof or a checkpoint could not do and why, as sentences for people.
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

/// What one phase of a solve cost and gained.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Phase {
    /// A few words for people. Other releases may have other phases.
    pub name: &'static str,
    /// The wall-clock time that it took.
    pub elapsed: Duration,
    /// Its work, in the units of [`Options::effort`](crate::Options::effort).
    pub effort: u64,
    /// The knights that it added to the best valid placement.
    pub knights_gained: usize,
    /// What it took off the bound.
    pub bound_lowered: usize,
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
    pub(super) placement: &'a dyn Fn() -> Placement,
}

impl Progress<'_> {
    /// A copy of the best valid placement so far.
    pub fn placement(&self) -> Placement {
        (self.placement)()
    }
}
