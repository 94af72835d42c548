//! Runs other people's solvers under limits, and stores, scores and compares the runs.
//! No solver is known here.
//!
//! This crate is internal and may change in any release. Use the command `bivalent`.

pub mod cases;
mod grade;
pub mod keep;
pub mod process;
pub mod program;
pub mod protocol;
pub mod records;
pub mod repeat;
pub mod report;
pub mod run;
pub mod run_file;
pub mod session;
