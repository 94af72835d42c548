//! The bound by clusters: dual decomposition (Komodakis, Paragios and Tziritas, 2007) into
//! overlapping clusters, which grow where the bound is loose.
//!
//! Each knight's worth is split among the clusters that hold its cell, and the clusters pay each
//! other *messages*, which are Lagrange multipliers. A [stage] anneals the messages and adds them
//! to the clusters' values. Then some clusters take more cells, and the next stage begins.
//! Once that gains too little, the work goes to [branching].
//!
//! Invariant: the values of the entries that a valid placement agrees with add up to its knights or
//! more. So the sum of each cluster's best value, the *total*, is a bound at every moment.
//!
//! A *link* is one row of a cluster's table, seen from one of the cluster's separators. Both time
//! and memory go by the number of links.

mod bands;
mod branching;
mod cluster;
mod cover;
mod dual;
mod lanes;
mod mapped;
mod packing;
mod passing;
mod pursuit;
mod relaxation;
mod resume;
mod schedule;
mod separator;
mod shortlist;
mod smoother;
mod stage;
mod states;
#[cfg(test)]
mod tests;

pub(crate) use self::relaxation::{Relaxation, SPEED, Setting};
