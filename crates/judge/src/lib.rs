//! Runs other people's solvers under limits, and stores, scores and compares the runs.
//! No solver is known here.
//!
//! This crate is internal and may change in any release. Use the command `bivalent`.

pub mod process;
pub mod protocol;
